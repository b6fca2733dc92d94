/* The insides of a tree.
 *
 * Each sample waits at the deepest branch that it has been pushed down to. A branch's figures are
 * whole once no sample waits above it; settling a branch pushes its own waiting samples further. */
#ifndef PTUI_SRC_ANALYSIS_TREE_BRANCHES_H
#define PTUI_SRC_ANALYSIS_TREE_BRANCHES_H

#include "paths.h"

struct branch {
    uint32_t node, depth;
    uint32_t first_child, next_sibling, first_loop;
    uint32_t first_waiting; /* a waiter, or NONE */
    struct tally tally;
};

struct waiter {
    uint32_t sample;
    uint32_t next; /* at the same branch, or NONE */
};

struct loop {
    uint32_t next; /* of the same branch */
    uint32_t laps; /* in the last sample */
    uint32_t most_laps;
    struct counter counter;
};

struct match {
    uint32_t sample, depth; /* where to find its path again */
    int64_t weight;
};

struct tree {
    struct result *result;
    struct path_tracer tracer;
    VEC(struct branch) branches; /* the root first */
    struct idmap children;       /* by branch and node */
    struct intern loop_keys;     /* a branch, then the loop's nodes */
    VEC(struct loop) loops;
    VEC(struct waiter) waiters;
    uint64_t
        least_cum; /* below the root's children, functions with less in the whole profile get no branch */
    VEC(struct match) matches;
};

/* Completes the figures of the children of `branch`, whose own are complete. False if cancelled. */
bool tree_settle(struct tree *tree, uint32_t branch, const struct task *task);

/* Returns the key of the branch for `node` below the branch with key `parent`. */
uint64_t tree_child_key(const struct tree *tree, uint64_t parent, uint32_t node);

static inline uint64_t tree_key_above_root(const struct tree *tree)
{
    return tree->tracer.shape.callers;
}

#endif
