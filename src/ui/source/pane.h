/* The source pane, which shows the selection as lines or as assembly. */
#ifndef PTUI_SRC_UI_SOURCE_PANE_H
#define PTUI_SRC_UI_SOURCE_PANE_H

#include "ui/state/state.h"

extern const struct pane source_pane;

/* Makes a typed directory the first place to look for source. */
void source_pane_add_directory(struct ui *ui, const char *text);

/* Adds the instruction under the cursor, if the pane has the focus and shows one; else false. */
bool source_pane_instruction(const struct ui *ui, struct buffer *out);

/* Whether the action is of use on what the pane shows, and so worth a hint. */
bool source_pane_has_use_for(const struct ui *ui, enum action action);

/* Returns the hint for an action that does something else than on a line of source; else NULL. */
const char *source_pane_hint(const struct ui *ui, enum action action);

/* Makes the pane look for its file and read it again. */
void source_pane_reload(struct ui *ui);

#endif
