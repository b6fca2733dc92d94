/* Where the cost of a branch goes on to. These may be called from a walk, on the branch that it is at. */
#ifndef PTUI_ANALYSIS_TREE_ONWARD_H
#define PTUI_ANALYSIS_TREE_ONWARD_H

#include "ptui/analysis/tree/tree.h"

/* The child that gets all of a branch's cost, or all but a hundredth. */
struct tree_heir {
    uint32_t node; /* NONE if no child does */
    double share;
};

/* Returns the branch's heir, which is its first child in a walk. */
struct tree_heir tree_heir_of(struct tree *tree, const struct tree_visit *visit);

/* Why a descent went no further. */
enum tree_stop {
    STOP_END,     /* there are no children */
    STOP_OWN,     /* more ends at the branch than goes to any child */
    STOP_SPREADS, /* no child stands out */
    STOP_SLIGHT,  /* the heaviest child has little of where the descent began */
    STOP_NOISE,   /* it has too few samples, or no change from there on is significant */
};

struct tree_descent {
    enum tree_stop stop;
    uint32_t node, child_count; /* of the last branch */
    uint32_t next_node;         /* its heaviest child, unless it has none */
    struct figures figures, next_figures;
};

struct descent_rule {
    double least_share; /* of the start's cum, for a branch to be followed */
    bool insists;       /* on the first step, whatever speaks against it */
};

/* Follows the heaviest child from `start` while it stands out. Sets `keys` to the path, `start` first. */
struct tree_descent tree_descend(struct tree *tree, const struct tree_visit *start, struct descent_rule rule,
                                 tree_keys *keys, const struct task *task);

#endif
