/* The notes pane: a summary, and what to know before trusting the figures. */
#ifndef PTUI_SRC_UI_NOTES_PANE_H
#define PTUI_SRC_UI_NOTES_PANE_H

#include "ui/state/state.h"

extern const struct pane notes_pane;

/* Makes the pane gather its notes again. */
void notes_pane_reload(struct ui *ui);

#endif
