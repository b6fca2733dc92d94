/* Keeping the source of hot functions, since after an edit nothing else has what the base was built from. */
#ifndef PTUI_WORKSPACE_SESSION_KEEPING_H
#define PTUI_WORKSPACE_SESSION_KEEPING_H

#include "ptui/workspace/session/state.h"

/* Starts keeping it for the capture that is becoming the base. */
void keeping_for_base(struct session *session);

/* Does so in advance for a new recording, whose source may be edited before it becomes the base. */
void keeping_for_recording(struct session *session);

#endif
