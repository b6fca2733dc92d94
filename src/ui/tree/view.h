/* The tree pane's state, shared by its behaviour and its drawing. */
#ifndef PTUI_SRC_UI_TREE_VIEW_H
#define PTUI_SRC_UI_TREE_VIEW_H

#include "ptui/workspace/outline.h"
#include "ui/state/navigation.h"

struct tree_state {
    struct outline *outline, *callers_outline; /* the worker's */
    bool unfolded;

    struct result *result; /* that the rows are of */
    struct tree_shape shape;
    struct outline_rows rows;
    struct outline_rows callers; /* of a root whose callees say little; else none */
    struct list list;
    bool is_preview; /* of the callers, below the callees, where their flat would be taken for their own */

    /* What the last job was asked for. */
    const struct result *asked;
    struct tree_shape asked_shape;
    struct place asked_root;

    int64_t match_rank;
    uint64_t search_origin;
};

/* Returns the row under the cursor, or NULL. */
static inline const struct outline_row *tree_cursor_row(const struct tree_state *state)
{
    return state->list.cursor < state->rows.rows.count ? &state->rows.rows.items[state->list.cursor] : NULL;
}

/* Whether the rows are of every stack, and not of one function. There must be rows. */
static inline bool tree_is_whole_program(const struct tree_state *state)
{
    return state->shape.root == result_all_node(state->result);
}

/* Whether the only row is [all], with nothing below it. There must be rows. */
static inline bool tree_is_empty(const struct tree_state *state)
{
    return tree_is_whole_program(state) && !state->rows.rows.items[0].has_children;
}

/* Adds why a hot path stopped where it did. */
void tree_explain_stop(struct buffer *out, const struct tree_state *state,
                       const struct tree_descent *descent);

/* The operations of a pane. */
void tree_title(const struct ui *ui, struct buffer *out);
void tree_draw(struct ui *ui, struct area area);
void tree_explain(const struct ui *ui, struct buffer *out);

#endif
