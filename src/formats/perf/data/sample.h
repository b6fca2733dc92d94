/* The fields of a sample record, as linux/perf_event.h lays them out. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_SAMPLE_H
#define PTUI_SRC_FORMATS_PERF_DATA_SAMPLE_H

#include "events.h"

/* What the event does not record is zero or empty, but `pid`, `tid` and `cpu` are then NONE. */
struct perf_sample_record {
    const struct perf_event_attr *attr;
    unsigned mode; /* PERF_RECORD_MISC_USER and so on */
    uint64_t ip, time, period;
    uint32_t pid, tid, cpu;
    struct cursor counters;       /* for perf_sample_next_counter */
    struct cursor chain;          /* addresses and PERF_CONTEXT marks, innermost first */
    struct cursor branches;       /* three words each: from, to and flags; latest first */
    uint64_t user_abi;            /* PERF_SAMPLE_REGS_ABI_NONE in a kernel thread */
    struct cursor user_registers; /* a word for each bit of attr->sample_regs_user, lowest first */
    struct cursor user_stack;     /* what the kernel could copy, from the stack pointer up */
    uint64_t user_stack_room;     /* what it tried to copy */
    bool is_off_cpu;              /* of perf record --off-cpu: the period is time asleep */
    bool is_switch;               /* of sched:sched_switch */
};

/* False if the record is too short for its fields. The sample points into the record. */
bool perf_sample_parse(const struct perf_event_attr *attr, struct perf_record record,
                       struct perf_sample_record *sample);

/* Gives the next counter that was read with the sample. False after the last. */
bool perf_sample_next_counter(struct perf_sample_record *sample, uint64_t *id, uint64_t *value);

#endif
