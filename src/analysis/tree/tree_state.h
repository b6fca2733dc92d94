/* What a tree's walk and its search share. */
#ifndef PTUI_SRC_ANALYSIS_TREE_TREE_STATE_H
#define PTUI_SRC_ANALYSIS_TREE_TREE_STATE_H

#include "branches.h"
#include "ptui/analysis/tree/tree.h"
#include "ptui/base/hash.h"

struct match {
    uint32_t sample, depth; /* where to find its path again */
    int64_t weight;
};

struct tree {
    struct branches branches;
    VEC(struct match) matches;
};

static inline uint64_t tree_key_above_root(const struct tree *tree)
{
    return tree->branches.shape.callers;
}

#endif
