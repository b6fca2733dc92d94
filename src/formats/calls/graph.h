/* What a profiler says that counts calls and keeps no stacks, and the stacks that are estimated from it. */
#ifndef PTUI_SRC_FORMATS_CALLS_GRAPH_H
#define PTUI_SRC_FORMATS_CALLS_GRAPH_H

#include <string.h>

#include "first_pairs.h"
#include "ptui/base/buffer.h"
#include "ptui/formats/common/context.h"

/* A function. One that recurses may be several, if the file keeps its depths apart. */
struct call_node {
    uint32_t location; /* without a line; the same for all nodes of a function */
    bool is_root;      /* it was called from outside the recording */
    bool states_cum;
};

/* What a node spent at one place in its own code. */
struct call_cost {
    uint32_t node, location;
};

struct call_edge {
    uint32_t caller, callee; /* nodes */
    uint32_t site;           /* a location in the caller */
    bool counts_once;        /* no call of it lies within another, or the file has left those out */
};

typedef VEC(int64_t) value_vec;

/* Zeroed but for the first two, it is ready. Values are never negative, and each row has `width` of them. */
struct call_graph {
    struct builder *builder;
    size_t width;
    VEC(struct call_node) nodes;
    VEC(struct call_cost) costs;
    VEC(struct call_edge) edges;
    value_vec cums, cost_values,
        edge_values;      /* by node, by cost, and by edge with all that the callee calls */
    value_vec edge_flats; /* the callee's own part of that, which its costs then lack; empty if unknown */
    value_vec counts;     /* by edge, one each */
    bool is_rounded;      /* so sums may be off by a few units */
    struct first_pairs cost_rows;
    struct idmap edge_rows;
};

uint32_t call_graph_add_node(struct call_graph *graph, uint32_t location);

/* Both return the row, adding one of zeros if it is new. */
uint32_t call_graph_cost(struct call_graph *graph, struct call_cost cost);
uint32_t call_graph_edge(struct call_graph *graph, struct call_edge edge);

/* Returns the bytes that it holds. */
uint64_t call_graph_bytes(const struct call_graph *graph);

/* Adds the metric `calls` after the reader's own. */
void call_graph_add_count_metric(struct call_graph *graph);

/* Adds a sample of that metric. `site` is NONE for calls from outside the recording. */
void call_graph_add_count(struct call_graph *graph, uint32_t site, uint32_t callee, int64_t count);

/* Adds the samples to the profile, which must have its metrics. */
bool call_graph_estimate(struct call_graph *graph, const struct read_context *context);

void call_graph_free(struct call_graph *graph);

#endif
