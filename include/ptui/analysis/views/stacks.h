/* Whole stacks, for the reports that print them. */
#ifndef PTUI_ANALYSIS_VIEWS_STACKS_H
#define PTUI_ANALYSIS_VIEWS_STACKS_H

#include "ptui/analysis/engine/result.h"

struct folded_stack {
    const uint32_t *nodes; /* root first */
    size_t depth;
    struct figures figures; /* its value is the flat */
};

struct folded {
    VEC(struct folded_stack) stacks; /* distinct, in order of their labels */
    struct intern storage;
};

struct trace_frame {
    uint32_t node;
    bool inlined;
};

struct trace_label {
    const char *key, *text; /* a number as reports write it */
    bool is_number;
    int64_t number;
    size_t position; /* in the sample */
};

/* One sample. In a comparison, those of the base are negative. */
struct trace {
    int64_t value;
    VEC(struct trace_frame) frames; /* leaf first */
    VEC(struct trace_label) labels; /* texts, then numbers; by key */
};

/* Calls `visit` on each sample, in the file's order. */
void traces_visit(const struct result *result, void (*visit)(void *context, const struct trace *trace),
                  void *context);

/* Adds up the samples whose stacks read the same. */
struct folded folded_build(const struct result *result);
void folded_free(struct folded *folded);

#endif
