/* The branches that trees and flame graphs are both made of.
 *
 * Each sample's path is traced once, and stored without the start that it shares with the path before it.
 * A branch owns runs of consecutive paths, and is split into its children only when they are asked for. In
 * the order of the stacks, paths share most of their steps and runs are long; any other order is only slower.
 */
#ifndef PTUI_SRC_ANALYSIS_TREE_BRANCHES_H
#define PTUI_SRC_ANALYSIS_TREE_BRANCHES_H

#include "paths.h"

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

/* What one thread traced. */
struct path_part {
    VEC(struct stored_path) paths;
    index_vec steps;
    VEC(struct stored_lap) laps; /* by path, then by position */
    index_vec via;
};

/* Paths of one part. The first shares no step at its branch's depth or below. */
struct path_run {
    uint32_t part, first, count;
};

struct branch {
    uint32_t node, depth, parent;
    uint32_t first_child, child_count; /* the former is NONE until it is split; the largest comes first */
    uint32_t first_run, run_count;
    bool has_children;
    uint64_t size; /* the sum of its samples' magnitudes, on both sides */
    struct tally tally;
};

struct branches {
    struct result *result;
    struct tree_shape shape;
    struct path_part parts[TASK_MAX_PARTS];
    size_t part_count;
    VEC(struct branch) list; /* the root first */
    VEC(struct path_run) runs;
    uint32_t *child_of_node; /* for splitting */
};

/* Traces the paths, and makes the root. The branches hold the result, and must be freed even if this is
 * false, which it is if the task was cancelled. */
bool branches_create(struct branches *branches, struct result *result, struct tree_shape shape,
                     bool keeps_laps, const struct task *task);

/* Gives the branch its children, unless it has them. This may move the list and the runs. */
void branches_split(struct branches *branches, uint32_t index);

void branches_free(struct branches *branches);

/* Returns the node at `depth` of a path, which must not share that step. */
static inline uint32_t stored_path_step(const struct path_part *part, const struct stored_path *path,
                                        uint32_t depth)
{
    return part->steps.items[path->start + (depth - path->shared)];
}

/* Writes the path's own steps at their depths, over those of the path before it. */
static inline void stored_path_apply(const struct path_part *part, const struct stored_path *path,
                                     index_vec *steps)
{
    steps->count = 0;
    vec_reserve(steps, path->length);
    for (uint32_t depth = path->shared; depth < path->length; depth++)
        steps->items[depth] = stored_path_step(part, path, depth);
    steps->count = path->length;
}

#endif
