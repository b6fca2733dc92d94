/* The selection, the way back and the search, which all panes share. */
#ifndef PTUI_SRC_UI_STATE_NAVIGATION_H
#define PTUI_SRC_UI_STATE_NAVIGATION_H

#include "state.h"

/* Returns the node's place with its text from ui_keep. */
struct place ui_place(struct ui *ui, const struct result *result, uint32_t node);

/* Makes `place` the selection, which the other panes follow. */
void ui_select(struct ui *ui, struct place place);

/* Selects it, and makes it the tree's root as well. */
void ui_select_as_root(struct ui *ui, struct place place);

/* The same for a function that need not be a row, with the source's cursor on its line if it has one. The
 * place's text is copied. */
void ui_select_line(struct ui *ui, struct place place);

/* Whether the focused pane's cursor is on a row or frame that the selection stands for. */
bool ui_has_selection(const struct ui *ui);

/* Finds the selection again after the result has changed. */
void ui_reselect(struct ui *ui);

/* Remembers the position, for ui_go_back. */
void ui_remember(struct ui *ui);

/* Returns to the last position; without one, ends the search, and then shows the top pane. */
void ui_go_back(struct ui *ui);

/* Opens the search prompt, if the focused pane can search. */
void ui_begin_search(struct ui *ui);

/* Goes to the next or the previous match of the last search. */
void ui_repeat_search(struct ui *ui, enum search_step step);

/* Says that the search found nothing, unless it `found` something. */
void ui_report_search(struct ui *ui, bool found);

#endif
