/* Building the engine's index, on a thread that nothing waits for. */
#ifndef PTUI_WORKSPACE_SESSION_INDEXING_H
#define PTUI_WORKSPACE_SESSION_INDEXING_H

#include "ptui/workspace/session/state.h"

/* Has the index that makes later queries cheap built in the background, if it is worth it. Call it when
 * nothing is left to do for the user, who may yet ask more. */
void session_prepare_index(struct session *session);

#endif
