/* Trees of callees or callers, with recursion collapsed. A tree is worked out only as far as it is
 * walked, so it changes with use and serves one thread at a time. */
#ifndef PTUI_ANALYSIS_TREE_TREE_H
#define PTUI_ANALYSIS_TREE_TREE_H

#include "ptui/analysis/engine/result.h"
#include "ptui/analysis/query/shape.h"

/* A loop that was dropped from the paths through a branch. Its value is in the branch's already. */
struct tree_loop {
    const uint32_t *via; /* the nodes on the way round; valid as long as the tree */
    size_t via_count;
    struct figures figures;
    uint32_t depth; /* the most times that the branch's node stands in one stack by this loop */
};

/* A branch, as a walk meets it. */
struct tree_visit {
    uint32_t branch; /* which tells it from the others of this tree */
    uint32_t node, depth;
    uint64_t key; /* of the labels on its path, and so the same under another query */
    struct figures figures;
    bool has_children;
    bool first_child;              /* the heaviest among its siblings */
    bool repeats;                  /* its node is among its ancestors */
    const struct tree_loop *loops; /* heaviest first */
    size_t loop_count;
};

enum tree_step { TREE_DESCEND, TREE_PASS };

struct tree_visitor {
    enum tree_step (*enter)(void *context, const struct tree_visit *visit);
    void (*leave)(void *context); /* may be NULL */
    void *context;
};

typedef VEC(uint64_t) tree_keys;

struct tree;

/* NULL if the task was cancelled. The tree holds the result. */
struct tree *tree_create(struct result *result, struct tree_shape shape, const struct task *task);

/* Visits branches depth first, heaviest first. A walk that was cancelled can be repeated. */
void tree_walk(struct tree *tree, struct tree_visitor visitor, const struct task *task);

/* Returns the key of the branch for `node` below the branch with key `parent`. */
uint64_t tree_key_below(const struct tree *tree, uint64_t parent, uint32_t node);

/* Finds the branches whose label contains `text`, and returns how many there are. */
size_t tree_search(struct tree *tree, const char *text, const struct task *task);

/* Sets `keys` to the path from the root to the last search's `rank`th heaviest match. */
void tree_way_to_match(struct tree *tree, size_t rank, tree_keys *keys);

void tree_free(struct tree *tree);

#endif
