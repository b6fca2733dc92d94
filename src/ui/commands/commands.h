/* The keys that drive the session, whichever pane has the focus. */
#ifndef PTUI_SRC_UI_COMMANDS_COMMANDS_H
#define PTUI_SRC_UI_COMMANDS_COMMANDS_H

#include "ui/state/state.h"

/* Carries out an action that changes the query; false if it is none. */
bool query_act(struct ui *ui, enum action action);

/* Carries out r, p, V and B; false for any other action. */
bool live_act(struct ui *ui, enum action action);

/* Opens the prompt that sets an option by name. */
void ui_begin_command(struct ui *ui);

/* Opens the prompt for a file to save to. */
void ui_begin_saving(struct ui *ui);

/* Opens the prompt for another profile of the service, or says why there is none. */
void ui_begin_switching(struct ui *ui);

/* Gives up the fetching of that profile. */
void ui_cancel_switching(struct ui *ui);

/* The listener's part for the events of a switch. */
void ui_notify_switching(struct ui *ui, enum session_event event, const char *reason);

/* Copies the command line that gives the view, and shows it. */
void ui_copy_command(struct ui *ui);

/* The session's listener: shows a new result, and says what else has happened. */
void ui_notify(void *context, enum session_event event, const char *reason);

#endif
