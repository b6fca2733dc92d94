/* Going from one profile of a service to another, without losing the first if that fails. */
#ifndef PTUI_WORKSPACE_SESSION_SWITCHING_H
#define PTUI_WORKSPACE_SESSION_SWITCHING_H

#include "ptui/workspace/session/state.h"

/* Starts asking the service for its profiles, unless they are known. False, with the reason, if the sources
 * are not a service's. */
bool session_list_profiles(struct session *session, struct error *error);

/* After that, starts fetching the profile that `typed` stands for (see service_find), once they are known.
 * Positive `seconds` say for how long it is to be recorded. The listener is told what comes of it. */
void session_switch(struct session *session, const char *typed, int64_t seconds);

/* Whether a switch has been asked for and has not ended. */
bool session_is_switching(const struct session *session);

/* Returns the milliseconds for which the service will still be recording for the switch; or 0. */
int64_t session_switch_remaining(const struct session *session);

/* Gives up the switch, or the asking for the list. */
void session_cancel_switch(struct session *session);

#endif
