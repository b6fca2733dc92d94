/* The paths of a tree's samples.
 *
 * Each is stored without the start that it shares with the path before it. In the order of the stacks that is
 * most of it; any other order only takes more time and room. */
#ifndef PTUI_SRC_ANALYSIS_TREE_PATH_STORE_H
#define PTUI_SRC_ANALYSIS_TREE_PATH_STORE_H

#include "analysis/engine/paths.h"

struct stored_path {
    struct sum weight;
    uint32_t sample;
    uint32_t start;  /* of its own steps, in its part */
    uint32_t shared; /* the steps that it has in common with the path before it */
    uint32_t length : 31, root_is_leaf : 1;
};

struct stored_lap {
    uint32_t path;
    struct lap lap;
};

/* One thread's share, or one side's. */
struct path_part {
    VEC(struct stored_path) paths;
    index_vec steps;             /* none if the paths came from the index, which has only their outlines */
    VEC(struct stored_lap) laps; /* by path, then by position */
    index_vec via;
};

/* Fills in up to TASK_MAX_PARTS parts, and returns their number. */
size_t path_store_fill(struct path_part *parts, const struct result *result, struct tree_shape shape,
                       bool keeps_laps, const struct task *task);

void path_part_free(struct path_part *part);

#endif
