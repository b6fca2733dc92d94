/* Whole stacks, for the reports that print them. */
#ifndef PTUI_ANALYSIS_STACKS_H
#define PTUI_ANALYSIS_STACKS_H

#include "ptui/analysis/analysis.h"

struct folded_stack {
    const uint32_t *nodes; /* root first */
    size_t depth;
    struct figures figures; /* its value is the flat */
};

struct folded {
    VEC(struct folded_stack) stacks; /* distinct, in order of their labels */
    struct intern storage;
};

struct folded folded_build(const struct analysis *analysis);
void folded_free(struct folded *folded);

#endif
