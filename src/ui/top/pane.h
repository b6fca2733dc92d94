/* The top pane: a sorted table of rows. */
#ifndef PTUI_SRC_UI_TOP_PANE_H
#define PTUI_SRC_UI_TOP_PANE_H

#include "ptui/analysis/views/top.h"
#include "ui/state/state.h"

extern const struct pane top_pane;

/* Sorts the pane anew; among all metrics it keeps the column. */
void top_pane_sort(struct ui *ui, struct top_sort sort);

/* Returns the order that was last asked for. */
struct top_sort top_pane_order(const struct ui *ui);

#endif
