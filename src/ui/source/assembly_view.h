/* The source pane while it shows assembly: the state shared by its behaviour, drawing and words. */
#ifndef PTUI_SRC_UI_SOURCE_ASSEMBLY_VIEW_H
#define PTUI_SRC_UI_SOURCE_ASSEMBLY_VIEW_H

#include "ptui/workspace/annotate/assembly.h"
#include "ui/state/navigation.h"

struct shown_scope {
    struct place place;
    uint64_t query_number;
};

struct assembly_state {
    struct assembly *assembly;
    struct list list; /* of its rows */
    bool needs_framing;
    struct shown_scope shown;
    int rows_above; /* as last drawn, for the mouse */

    /* What the last job was asked for. */
    const struct result *asked;
    struct place scope;
};

/* Returns the row under the cursor, or NULL. */
const struct assembly_row *assembly_cursor_row(const struct assembly_state *state);

/* Puts the cursor's line and instruction in the ui's position. */
void assembly_record_position(struct ui *ui);

/* Shows `*assembly`, which is of `scope`, and puts in its place the one that was shown. */
void assembly_show(struct ui *ui, struct assembly **assembly, const struct place *scope);

/* The operations of a pane. */
void assembly_refresh(struct ui *ui);
void assembly_act(struct ui *ui, enum action action);
void assembly_click(struct ui *ui, int row);
void assembly_search(struct ui *ui, enum search_step step);
void assembly_title(const struct ui *ui, struct buffer *out);
void assembly_draw(struct ui *ui, struct area area);
void assembly_explain(const struct ui *ui, struct buffer *out);

#endif
