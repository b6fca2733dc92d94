/* A call graph's cycles, and the ways through them. */
#ifndef PTUI_SRC_FORMATS_CALLS_CYCLES_H
#define PTUI_SRC_FORMATS_CALLS_CYCLES_H

#include "graph.h"

/* Rows that are grouped by a key: those of key k are rows[starts[k]] up to rows[starts[k + 1]]. */
struct grouped {
    uint32_t *starts, *rows;
};

/* Groups the rows 0 to `count` by their keys, which are below `key_count`. Frees `keys`. */
struct grouped grouped_by(uint32_t *keys, size_t count, size_t key_count);

void grouped_free(struct grouped *grouped);

/* The strongly connected components: each is one node, or nodes that can all reach each other. */
struct cycles {
    const struct call_graph *graph;
    uint32_t count;
    uint32_t *component_of;        /* by node. A callee's is never above its caller's. */
    uint32_t *place_of;            /* by node, within its component */
    struct grouped members, calls; /* nodes by component, and edges by caller */
    struct idmap routes;           /* by entry: where its part of `last_edges` starts */
    index_vec last_edges;
    uint64_t steps;
};

struct cycles cycles_find(const struct call_graph *graph);

/* Sets `edges` to the heaviest way from one node of a component to another, last edge first. False if too
 * many ways have been asked for. */
bool cycles_route(struct cycles *cycles, uint32_t from, uint32_t to, index_vec *edges);

void cycles_free(struct cycles *cycles);

#endif
