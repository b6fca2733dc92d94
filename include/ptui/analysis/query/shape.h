#ifndef PTUI_ANALYSIS_QUERY_SHAPE_H
#define PTUI_ANALYSIS_QUERY_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

/* Which tree, or flame graph, of a result. */
struct tree_shape {
    uint32_t root; /* a node, or the result's [all] */
    bool callers, unfolded;
};

#endif
