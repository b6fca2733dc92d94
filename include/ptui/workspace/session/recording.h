/* Recording a command or a process for the session. The program has the terminal meanwhile. */
#ifndef PTUI_WORKSPACE_SESSION_RECORDING_H
#define PTUI_WORKSPACE_SESSION_RECORDING_H

#include "ptui/workspace/session/state.h"

/* Records what `options` ask for, and makes the recordings their sources, for session_load. */
bool session_record(struct session *session, struct session_options *options, struct error *error);

/* Whether new figures take session_record_again, rather than session_reload. */
static inline bool session_is_recorded(const struct session *session)
{
    return session->options.recorded != NULL;
}

/* Records once more, and starts reading that as session_reload does. */
bool session_record_again(struct session *session, struct error *error);

#endif
