/* What the captures before it add to a capture: the sum, the first one and the recent ones. */
#ifndef PTUI_SRC_WORKSPACE_LIVE_FOLLOW_H
#define PTUI_SRC_WORKSPACE_LIVE_FOLLOW_H

#include "ptui/workspace/capture.h"

/* Enters the capture in the accumulator, and fills in its live parts. `previous` may be NULL. */
bool capture_follow(struct capture *capture, const struct capture *previous, struct accumulator *accumulator,
                    struct error *error);

#endif
