/* The flame graph pane. */
#ifndef PTUI_SRC_UI_FLAME_PANE_H
#define PTUI_SRC_UI_FLAME_PANE_H

#include "ptui/report/flame.h"
#include "ui/state/state.h"

extern const struct pane flame_pane;

/* Returns the flame graph to save: the pane's, unzoomed, if that has the focus. */
struct flame_picture flame_pane_picture(const struct ui *ui);

#endif
