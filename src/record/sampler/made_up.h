/* Records like the kernel's, for what happened before or after it was listening. */
#ifndef PTUI_RECORD_SAMPLER_MADE_UP_H
#define PTUI_RECORD_SAMPLER_MADE_UP_H

#include "counters.h"

struct made_up_map {
    uint32_t pid; /* NONE for the kernel */
    uint64_t start, limit, offset;
    const char *file, *build_id;
};

void made_up_map(byte_vec *out, const struct made_up_map *map);

void made_up_name(byte_vec *out, uint32_t pid, uint32_t tid, const char *name);

/* A thread that is asleep, as the kernel lets another process see it. */
struct sleeper {
    uint32_t pid, tid;
    uint64_t time, sp, pc;
    const uint8_t *stack;
    size_t stack_size; /* in whole words */
};

/* The event, and its counter, that made_up_stack gives samples of. */
struct perf_event_attr made_up_stack_event(const struct counters *counters);
#define MADE_UP_STACK_ID UINT64_C(0x7fffffffffffffff)

/* Gives the stack, if there is one, to the wait that begins at the sleeper's time. */
void made_up_stack(byte_vec *out, const struct counters *counters, const struct sleeper *sleeper);

/* Has the thread leave its CPU then. */
void made_up_sleep(byte_vec *out, const struct sleeper *sleeper);

/* Says that the recording went on until `time`, so that waits do too. */
void made_up_end(byte_vec *out, uint64_t time);

void made_up_losses(byte_vec *out, uint64_t count);

#endif
