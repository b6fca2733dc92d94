/* The labels pane: each label's values, to filter on or to compare. */
#ifndef PTUI_SRC_UI_LABELS_PANE_H
#define PTUI_SRC_UI_LABELS_PANE_H

#include "ui/state/state.h"

extern const struct pane labels_pane;

#endif
