/* The verdict on the query's result: computing it while nothing else is wanted, and going where it says. */
#ifndef PTUI_SRC_UI_VERDICT_VERDICT_H
#define PTUI_SRC_UI_VERDICT_VERDICT_H

#include "ui/state/state.h"

NEVER_NULL struct verdict_state *verdict_state_create(void);
void verdict_state_free(struct verdict_state *state);

/* Starts the work on the verdict if the worker has none for the panes, and stops it if it has. */
void verdict_refresh(struct ui *ui);

/* Returns the verdict on the query, which in live mode can be of the capture before; NULL until there is one.
 */
const struct verdict *verdict_shown(const struct ui *ui);

/* While ui->follows_verdict, selects the start. The top pane is up to date, and `top_height` rows high. */
void verdict_lead_cursor(struct ui *ui, int top_height);

/* Shows the start's source or, where there is no start, the notes. */
void verdict_go(struct ui *ui);

#endif
