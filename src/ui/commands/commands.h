/* The keys that drive the session, whichever pane has the focus. */
#ifndef PTUI_SRC_UI_COMMANDS_COMMANDS_H
#define PTUI_SRC_UI_COMMANDS_COMMANDS_H

#include "ui/state/state.h"

/* Carries out an action that changes the query; false if it is none. */
bool query_act(struct ui *ui, enum action action);

/* Carries out r, p and V; false for any other action. */
bool live_act(struct ui *ui, enum action action);

/* Opens the prompt that sets an option by name. */
void ui_begin_command(struct ui *ui);

/* Opens the prompt for a file to save to. */
void ui_begin_saving(struct ui *ui);

/* The session's listener: shows a new result, and says what else has happened. */
void ui_notify(void *context, enum session_event event, const char *reason);

#endif
