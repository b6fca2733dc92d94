/* Shortening very deep recursion. A call tree takes room for each call, but its stacks take the square of its
 * depth. */
#ifndef PTUI_SRC_FORMATS_JSON_SPEEDSCOPE_RECURSION_H
#define PTUI_SRC_FORMATS_JSON_SPEEDSCOPE_RECURSION_H

#include "formats/json/common/call_tree.h"

/* So many frames at the root of a stack are never changed. */
enum { RECURSION_KEPT_DEPTH = 256 };

/* Drops the laps of recursion that repeat calls which a stack already has, so that each stack keeps its leaf,
 * its locations and its pairs of caller and callee. Parents must come before their children. It gives up
 * after `most_steps`. Returns whether it dropped any. */
bool recursion_shorten(struct call_tree *tree, uint64_t most_steps);

#endif
