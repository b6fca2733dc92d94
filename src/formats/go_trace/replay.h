/* Merges the threads' events of a generation into one order. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_REPLAY_H
#define PTUI_SRC_FORMATS_GO_TRACE_REPLAY_H

#include "generation.h"
#include "scheduler.h"

/* Gives the scheduler every event and sample. False if it stops at one that is damaged or impossible, or
 * because the profile passed a limit, which fails the stream. */
bool replay_generation(struct generation *generation, struct scheduler *scheduler);

#endif
