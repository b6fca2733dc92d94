/* From a sample's addresses to the locations of its stack. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_STACKS_H
#define PTUI_SRC_FORMATS_PERF_DATA_STACKS_H

#include "processes.h"
#include "sample.h"

/* Why a stack lacks its outer callers. */
enum perf_cut {
    PERF_CUT_NO_FRAME_POINTER,
    PERF_CUT_KERNEL_LIMIT,
    PERF_CUT_OWN_LIMIT,
    PERF_CUT_BRANCH_LIMIT,
    PERF_CUT_SHORT_COPY, /* this and the rest are of --call-graph dwarf */
    PERF_CUT_LONGEST_COPY,
    PERF_CUT_OTHER_STACK,
    PERF_CUT_NO_BINARY,
    PERF_CUT_NO_RULE,
    PERF_CUT_OTHER_MACHINE,
    PERF_CUT_COUNT,
};

/* A root frame that says so. */
struct perf_mark {
    enum perf_cut cause;
    size_t limit; /* the depth that is only supposed to be a limit, until a deeper stack comes; or 0 */
    uint32_t location;
    uint64_t samples;
};

/* Zeroed but for `processes` and `unwind`, which it takes over, it is ready. */
struct perf_stacks {
    struct perf_processes *processes;
    struct perf_unwind *unwind;
    index_vec stack;             /* of the latest sample, leaf first */
    VEC(struct idmap) locations; /* by address: those of no mapping, then those of each */
    VEC(struct perf_mark) marks;
    size_t deepest[PERF_CUT_COUNT];
};

/* Sets `stack`. False, with the cause, for a kind of stack that is not supported. */
bool perf_stacks_trace(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                       struct error *error);

/* Takes back the marks that proved wrong, and gives the profile the remedy for the commonest cut. */
void perf_stacks_finish(struct perf_stacks *stacks);

void perf_stacks_free(struct perf_stacks *stacks);

#endif
