/* A function that only one side of a comparison has, and the row that probably has its cost on the other. */
#ifndef PTUI_ANALYSIS_ENGINE_TWINS_H
#define PTUI_ANALYSIS_ENGINE_TWINS_H

#include "ptui/analysis/engine/result.h"

enum twin_kind {
    TWIN_RENAMED,
    TWIN_INLINED,   /* `before` has gone into its caller, `after` */
    TWIN_EXTRACTED, /* `after` has come out of its caller, `before` */
};

enum twin_evidence { SAME_CALLERS = 1, SAME_CALLEES = 2, SAME_PLACE = 4, SAME_SIZE = 8 };

struct twins {
    enum twin_kind kind;
    uint32_t before, after; /* nodes */
    unsigned evidence;
    struct figures net; /* of the two as one function */
};

struct twins_run {
    const struct twins *pairs; /* renames first, and then the heaviest */
    size_t count;
};

/* Returns none unless two profiles are compared by function. */
struct twins_run result_twins(const struct result *result);

/* Returns the first pair that has the node, or NULL. */
const struct twins *result_twins_of(const struct result *result, uint32_t node);

static inline uint32_t twins_other_node(const struct twins *twins, uint32_t node)
{
    return node == twins->before ? twins->after : twins->before;
}

/* Adds "a was probably renamed to b", without a full stop, calling the two nodes by these names. */
void twins_describe(struct buffer *out, const struct twins *twins, const char *before, const char *after);

#endif
