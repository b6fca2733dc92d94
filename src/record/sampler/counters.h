/* The kernel's counters for some threads, and the buffers that their records arrive in. */
#ifndef PTUI_RECORD_SAMPLER_COUNTERS_H
#define PTUI_RECORD_SAMPLER_COUNTERS_H

#include "ptui/base/error.h"
#include "ptui/base/idmap.h"
#include "ptui/base/vec.h"

#include <linux/perf_event.h>

enum { SAMPLES_A_SECOND = 999, LONGEST_COPY = 65528 };

/* Among the registers that are sampled. */
#if defined(__x86_64__)
enum { SP_AT = 7, PC_AT = 8 };
#else
enum { SP_AT = 31, PC_AT = 32 };
#endif

enum counter_event { EVENT_CLOCK, EVENT_SWITCHES, EVENT_COUNT };

typedef VEC(uint8_t) byte_vec;

/* One CPU's. */
struct ring {
    int descriptor; /* readable when the ring is filling up */
    struct perf_event_mmap_page *page;
};

/* A zeroed one is closed. */
struct counters {
    struct perf_event_attr attrs[EVENT_COUNT];
    size_t event_count;
    VEC(uint64_t) ids[EVENT_COUNT];
    VEC(int) descriptors;
    VEC(struct ring) rings;
    size_t ring_size;
};

struct counter_request {
    const index_vec
        *threads;        /* which hand their counters down to the threads and processes that they start */
    bool starts_at_exec; /* else at counters_switch */
    bool follows_waits;
};

/* Opens the most that the kernel allows. Returns 0, or the errno of its refusal. */
int counters_open(struct counters *counters, struct counter_request request);

/* Starts or stops them. */
void counters_switch(const struct counters *counters, bool on);

/* Moves the records that have arrived to `out`, with no more of each stack's room than the kernel filled.
 * `holes` is for holes_fill. */
void counters_drain(const struct counters *counters, byte_vec *out, struct idmap *holes);

/* Returns how many records found no room; 0 where the kernel does not say. */
uint64_t counters_lost(const struct counters *counters);

void counters_close(struct counters *counters);

#endif
