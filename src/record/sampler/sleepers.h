/* The stacks of waits that no sample of a switch shows, read from outside while the threads sleep. They are
 * not stopped for that. */
#ifndef PTUI_RECORD_SAMPLER_SLEEPERS_H
#define PTUI_RECORD_SAMPLER_SLEEPERS_H

#include "counters.h"

/* Adds the waits that are under way at `time`. */
void sleepers_at_start(const struct counters *counters, int64_t pid, const index_vec *threads, uint64_t time,
                       byte_vec *out);

struct followed_thread {
    uint32_t pid, tid;
    uint64_t switched_at;
    bool is_wanted; /* it has been blocked since, and its stack has not been read */
};

/* A zeroed one has seen nothing. */
struct sleepers {
    struct idmap by_tid;
    VEC(struct followed_thread) threads;
    index_vec wanted; /* those that may be */
    bool has_read_any;
};

/* Takes in the switches among the records from byte `from` on. */
void sleepers_follow(struct sleepers *sleepers, const byte_vec *records, size_t from);

/* Reads the stacks of the threads that are blocked, and adds those that later records do not outdate. To
 * learn that, it drains the counters into `out`. */
void sleepers_read(struct sleepers *sleepers, const struct counters *counters, byte_vec *out,
                   struct idmap *holes);

void sleepers_free(struct sleepers *sleepers);

#endif
