/* What the stacks of a Go benchmark's profile show of each sample. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_WORK_STACKS_H
#define PTUI_SRC_WORKSPACE_LOAD_WORK_STACKS_H

#include "ptui/profile/profile.h"

struct benchmark_sample {
    uint32_t function; /* the outermost benchmark function, or closure of one, in `functions`; or NONE */
    uint32_t body;     /* the frame of the user's that the testing package called; or NONE */
    bool in_rounds;    /* of a loop over b.N, which Go calls again and again */
    bool in_test;
};

struct benchmark_stacks {
    const struct profile *profile;
    struct intern functions; /* such as BenchmarkParse */
    struct benchmark_sample *samples;
};

/* The profile must outlive the answer. */
struct benchmark_stacks benchmark_stacks_find(const struct profile *profile);

/* Returns the sample's function as an index of `functions`, another table of such names; or NONE. */
uint32_t benchmark_stacks_owner(const struct benchmark_stacks *stacks, uint32_t sample,
                                const struct intern *functions);

void benchmark_stacks_free(struct benchmark_stacks *stacks);

#endif
