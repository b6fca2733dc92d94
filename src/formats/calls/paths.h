/* The stacks that are being made up, as a tree of locations. */
#ifndef PTUI_SRC_FORMATS_CALLS_PATHS_H
#define PTUI_SRC_FORMATS_CALLS_PATHS_H

#include "graph.h"

struct path {
    uint32_t parent; /* an earlier path, or NONE */
    uint32_t location, depth;
    uint32_t function; /* the location of the node that `location` is in */
    uint32_t row;      /* of the values that end here, or NONE */
};

/* Zeroed but for `graph`, it is ready. */
struct paths {
    struct call_graph *graph;
    VEC(struct path) list;
    struct first_pairs children;
    value_vec values;
    uint64_t frames; /* that the samples will have */
};

/* Returns the path that goes on from `parent` to a location in that function. */
uint32_t paths_extend(struct paths *paths, uint32_t parent, uint32_t location, uint32_t function);

void paths_add(struct paths *paths, uint32_t path, size_t metric, int64_t value);

/* Gives the profile a sample for each path with values, and the corrections that those need. */
void paths_finish(struct paths *paths);

void paths_free(struct paths *paths);

#endif
