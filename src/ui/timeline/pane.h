/* The timeline pane: when the cost arose, and in which thread. */
#ifndef PTUI_SRC_UI_TIMELINE_PANE_H
#define PTUI_SRC_UI_TIMELINE_PANE_H

#include "ui/state/state.h"

extern const struct pane timeline_pane;

/* Asks the query of a range of the recording, and opens the pane with its cursor there. */
void timeline_pane_show(struct ui *ui, struct query query, struct time_interval range);

/* Drops the range that is being marked. False if there is none. */
bool timeline_pane_unmark(struct ui *ui);

/* Takes a drag, a release or a turn of the wheel, at a column of the screen. False if it has no use for it.
 */
bool timeline_pane_point(struct ui *ui, int key, int column);

/* Whether the action is worth a hint. */
bool timeline_pane_has_use_for(const struct ui *ui, enum action action);

#endif
