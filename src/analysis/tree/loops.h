/* The loops that were dropped at a branch. */
#ifndef PTUI_SRC_ANALYSIS_TREE_LOOPS_H
#define PTUI_SRC_ANALYSIS_TREE_LOOPS_H

#include "branches.h"
#include "ptui/analysis/tree/tree.h"

typedef VEC(struct tree_loop) loop_list;

/* Sets `loops` to those of the branch, heaviest first. The branches must have kept their laps. */
void loops_gather(loop_list *loops, const struct branches *branches, uint32_t index);

#endif
