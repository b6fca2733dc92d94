/* The sparklines that live mode adds to the top pane. */
#ifndef PTUI_SRC_UI_TOP_TREND_H
#define PTUI_SRC_UI_TOP_TREND_H

#include "ui/state/state.h"

/* Returns the columns that sparklines take of a top pane of `width`; 0 outside live mode. */
int trend_width_for(const struct ui *ui, int width);

/* Draws the sparklines' heading in `width` columns. */
void trend_draw_heading(struct pen *pen, const struct ui *ui, int width);

/* Draws the node's sparkline in `width` columns; blanks until the trend of `result` is ready. */
void trend_draw_row(struct pen *pen, const struct ui *ui, const struct result *result, uint32_t node,
                    bool of_cum, int width);

#endif
