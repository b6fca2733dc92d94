/* The tree pane: callees or callers, as far as they are opened. */
#ifndef PTUI_SRC_UI_TREE_PANE_H
#define PTUI_SRC_UI_TREE_PANE_H

#include "ui/state/state.h"

extern const struct pane tree_pane;

/* Shows every function with its callers, and opens the selected one. */
void tree_pane_open_caller_graph(struct ui *ui);

#endif
