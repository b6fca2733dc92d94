/* How the profile that a switch has fetched takes the place of the one shown. */
#ifndef PTUI_SRC_WORKSPACE_SESSION_ARRIVAL_H
#define PTUI_SRC_WORKSPACE_SESSION_ARRIVAL_H

#include "ptui/workspace/session/state.h"

/* Returns the session's query without what has no meaning for the profile that has arrived. */
struct query arrival_query(struct session *session);

/* Makes that profile and its sources the session's. The worker must be idle. */
void arrival_adopt(struct session *session);

/* Frees what it holds, and leaves it zeroed. */
void arrival_free(struct arrival *arrival);

#endif
