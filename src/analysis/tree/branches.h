/* The branches that trees and flame graphs are both made of. A branch owns runs of consecutive paths, and is
 * split into its children only when they are asked for. That takes one step of one path from each run. */
#ifndef PTUI_SRC_ANALYSIS_TREE_BRANCHES_H
#define PTUI_SRC_ANALYSIS_TREE_BRANCHES_H

#include "path_store.h"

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
    struct run_pool *pool; /* of the tallies */

    /* For splitting. */
    uint32_t *child_of_node;
    struct scan scan;
    struct path_tracer tracer; /* at the scan's sample, if it has a path */
};

/* Traces the paths, and makes the root. The branches hold the result, and must be freed even if this is
 * false, which it is if the task was cancelled. */
bool branches_create(struct branches *branches, struct result *result, struct tree_shape shape,
                     bool keeps_laps, const struct task *task);

/* Returns the nodes of a sample's path, which last until the next call or split. */
const uint32_t *branches_path_of(struct branches *branches, uint32_t sample);

/* Gives the branch its children, unless it has them. This may move the list and the runs. */
void branches_split(struct branches *branches, uint32_t index);

/* Splits the branch, and returns its heaviest child, with that one's figures; or NONE. */
uint32_t branches_heaviest_child(struct branches *branches, uint32_t index, struct figures *figures);

void branches_free(struct branches *branches);

#endif
