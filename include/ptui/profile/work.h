/* How much work a profile's program did, as --ops says. */
#ifndef PTUI_PROFILE_WORK_H
#define PTUI_PROFILE_WORK_H

#include "ptui/base/intern.h"

/* The notes on how the operations were counted. */
#define NOTE_ID_TRIAL_ROUNDS "trial-rounds"
#define NOTE_ID_DOUBTFUL_OPS "doubtful-ops"

/* What go test -bench prints for each operation. */
enum op_cost { OP_NANOSECONDS, OP_BYTES, OP_OBJECTS, OP_COST_COUNT };

/* All the results of one benchmark or sub-benchmark. */
struct benchmark {
    uint32_t function;           /* in the work's `functions` */
    double ops;                  /* trial rounds included */
    double costs[OP_COST_COUNT]; /* of one operation; 0 if it was not printed */
};

/* All zero if nobody said. */
struct work {
    int64_t ops;
    VEC(int64_t) by_source;

    /* Only where go test's output was given for every source. */
    struct intern names;              /* of the benchmarks, such as BenchmarkParse/small */
    VEC(struct benchmark) benchmarks; /* by name */
    struct intern functions;          /* such as BenchmarkParse. Only one if the stacks show none of them. */
    uint32_t *function_of;            /* by sample, NONE outside them all; NULL unless there are several */
    double *source_shares;            /* by source, then by function and one more for the samples outside */

    char *likely_options; /* without --ops: the options that would give it, if their files were found */
};

/* Returns the function whose work the sample is part of, or NONE. */
static inline uint32_t work_function_of(const struct work *work, uint32_t sample)
{
    return work->function_of ? work->function_of[sample] : 0;
}

/* Returns the part that one source did of the work that the sample belongs to; 0 if it did none of it. */
double work_source_share(const struct work *work, size_t source, uint32_t sample);

void work_free(struct work *work);

#endif
