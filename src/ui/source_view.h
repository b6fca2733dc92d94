/* The source pane's state, shared by its behaviour and its drawing. */
#ifndef PTUI_SRC_UI_SOURCE_VIEW_H
#define PTUI_SRC_UI_SOURCE_VIEW_H

#include "ptui/workspace/annotation.h"
#include "state.h"

struct source_state {
    struct annotation *annotation;
    struct list list; /* of its lines; without the file, then of the places that were tried */
    size_t call;      /* of the cursor's line; 0 on the line itself, else counted from 1 */
    bool needs_framing;

    /* What the last job was asked for. */
    const struct analysis *asked;
    struct place scope;
    const char *asked_file;

    /* As last drawn, for the mouse. */
    int rows_above, calls_shown;
    size_t first_call_shown;
};

/* Returns the line under the cursor, or NULL. */
const struct annotated_line *source_cursor_line(const struct source_state *state);

/* Returns the `index`th heaviest call of the cursor's line, or NULL. */
const struct listed_call *source_cursor_call(const struct source_state *state, size_t index);

void source_title(const struct ui *ui, struct buffer *out);
void source_draw(struct ui *ui, struct area area);
void source_explain(const struct ui *ui, struct buffer *out);

#endif
