/* Keys and clicks: what each does, and when it has to wait for work that is still running. */
#ifndef PTUI_SRC_UI_EVENTS_H
#define PTUI_SRC_UI_EVENTS_H

#include "ui/state/state.h"

/* Starts the work that brings the visible panes up to date. */
void ui_refresh(struct ui *ui);

/* Handles an event, or has it wait in turn for the work that it depends on. */
void events_add(struct ui *ui, struct event event);

/* Handles the events that were waiting for work, as far as it has finished. */
void events_handle_waiting(struct ui *ui);

#endif
