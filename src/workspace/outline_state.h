/* What an outline remembers, shared by its changes and its rows. */
#ifndef PTUI_SRC_WORKSPACE_OUTLINE_STATE_H
#define PTUI_SRC_WORKSPACE_OUTLINE_STATE_H

#include "ptui/base/idmap.h"
#include "ptui/workspace/outline.h"

struct outline {
    struct tree *tree;
    const struct result *result; /* held by the tree */
    struct tree_shape shape;
    struct idmap opened;      /* by key: 1 open, 0 closed */
    struct idmap apart;       /* by key: 1 for a wrapper that is not to be folded */
    tree_keys revealed;       /* the way to the last match */
    tree_keys revealed_apart; /* the wrappers that are not folded for its sake */
    uint32_t node_apart;      /* is folded nowhere in this tree; or NONE */
    char *searched;
    size_t match_count;
    uint64_t stopped; /* the key at which the last hot path ended */
};

/* What a walk over the visible branches knows of each one on the way down. */
struct outline_level {
    uint32_t node;
    struct tree_heir heir; /* known only if the branch is open */
    bool open;
    bool is_wrapper; /* an heir with an heir, and of no interest in itself */
};

typedef VEC(struct outline_level) outline_levels;

/* Makes the visit's level the last of `levels`, after those of its ancestors, and returns it. */
struct outline_level outline_enter(const struct outline *outline, outline_levels *levels,
                                   const struct tree_visit *visit);

#endif
