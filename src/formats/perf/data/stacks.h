/* From a sample's addresses to the locations of its stack. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_STACKS_H
#define PTUI_SRC_FORMATS_PERF_DATA_STACKS_H

#include "jit.h"
#include "unwind.h"

/* A root frame that says so. */
struct perf_mark {
    enum perf_cut cause;
    size_t limit; /* the depth that is only supposed to be a limit, until a deeper stack comes; or 0 */
    uint32_t location;
    uint64_t samples;
};

/* Zeroed but for `builder`, `processes`, and `unwind` and `jit`, which it takes over, it is ready. */
struct perf_stacks {
    struct builder *builder;
    struct perf_processes *processes;
    struct perf_unwind *unwind;
    struct perf_jit *jit;
    index_vec stack; /* of the latest sample, leaf first */
    VEC(struct perf_mark) marks;
    size_t deepest[PERF_CUT_COUNT];
};

/* Sets `stack`. False, with the cause, for a kind of stack that is not supported. */
bool perf_stacks_trace(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                       struct error *error);

/* Takes back the marks that proved wrong, names the rest of the generated code, and gives the profile the
 * remedy for the commonest cut. */
void perf_stacks_finish(struct perf_stacks *stacks);

void perf_stacks_free(struct perf_stacks *stacks);

#endif
