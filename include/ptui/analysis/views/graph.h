/* Who calls whom, one step at a time. */
#ifndef PTUI_ANALYSIS_VIEWS_GRAPH_H
#define PTUI_ANALYSIS_VIEWS_GRAPH_H

#include "ptui/analysis/views/top.h"

struct edge {
    uint32_t caller, callee;
    struct figures figures; /* cum is the value of the samples with this call, each once */
    bool inlined;           /* every time */
    bool bridges;           /* at times through nodes that were trimmed */
};

struct edge_run {
    const struct edge *edges;
    size_t count;
};

struct graph {
    VEC(struct edge) by_caller, by_callee; /* the same edges; heaviest first within a node */
};

/* Finds the edges among the rows of `top` that touch a node marked in `wanted`, or all if that is
 * NULL. Edges lighter than `edge_fraction` of the whole are left out. Only with `self_edges` has a node one
 * to itself. */
struct graph graph_build(const struct result *result, const struct top *top, const bool *wanted,
                         double edge_fraction, bool self_edges);

/* Both return a node's edges, heaviest first, which point into the graph. */
struct edge_run graph_callers(const struct graph *graph, uint32_t node);
struct edge_run graph_callees(const struct graph *graph, uint32_t node);
void graph_free(struct graph *graph);

#endif
