/* The tree pane's title, and its rows in plain words. */
#include <inttypes.h>

#include "ptui/runtimes/glossary.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/widgets.h"
#include "view.h"

void tree_title(const struct ui *ui, struct buffer *out)
{
    const struct tree_state *state = ui->tree;
    if (!state->result)
        return;
    if (tree_is_whole_program(state)) {
        buffer_add(out, state->shape.callers ? "caller graph, by flat" : "the whole program");
    } else {
        buffer_add(out, state->shape.callers ? "callers of " : "callees of ");
        add_short_label(out, state->result, state->shape.root);
    }
    buffer_add(out, state->shape.unfolded ? ", unfolded" : "");
    buffer_add(out, profile_is_estimated(result_summary(state->result)->subject) ? ", ≈ estimated" : "");
}

static const struct outline_row *parent_of(const struct tree_state *state, const struct outline_row *row)
{
    const struct outline_row *parent = row;
    while (parent > state->rows.rows.items && parent->depth >= row->depth)
        parent--;
    return parent;
}

static void explain_caller(struct buffer *out, const struct tree_state *state, const struct outline_row *row)
{
    const struct outline_row *origin = row;
    while (origin->depth > (tree_is_whole_program(state) ? 1U : 0U))
        origin = parent_of(state, origin);
    buffer_format(out, "%s of the %s %s ", shown_figure(state->result, row->figures.cum).text,
                  shown_figure(state->result, origin->figures.cum).text,
                  tree_is_whole_program(state) ? "flat of" : "cum of");
    add_short_label(out, state->result, origin->node);
    buffer_add(out, " came by this path, through ");
    add_short_label(out, state->result, row->node);
    buffer_add(out, ".");
}

/* Whether what top says of the node is as true of this branch, and says more. */
static bool is_explained_by_name(const struct result *result, const struct outline_row *row)
{
    const char *name = result_place(result, row->node).name;
    if (result_node(result, row->node)->synthetic || meaning_is_waiting(result_summary(result)->meaning))
        return row->figures.cum == result_figures(result, row->node).cum;
    return name && glossary_explain(name);
}

void tree_explain_stop(struct buffer *out, const struct tree_state *state, const struct tree_descent *descent)
{
    const struct result *result = state->result;
    const bool callers = state->shape.callers, comparing = result_summary(result)->comparing;
    const char *child = callers ? "caller" : "callee";
    const struct numeral cum = shown_figure(result, descent->figures.cum),
                         next = shown_figure(result, descent->next_figures.cum);
    buffer_add(out, "Stopped at ");
    add_short_label(out, result, descent->node);
    switch (descent->stop) {
    case STOP_END:
        buffer_add(out,
                   callers ? ": no sample shows who called it." : ": no sample shows it calling further.");
        return;
    case STOP_OWN:
        if (callers)
            buffer_format(out, ": more of the %s has no caller than comes from any one.", cum.text);
        else
            buffer_format(out, ": %s of its %s is its own, more than any callee has.",
                          shown_figure(result, descent->figures.flat).text, cum.text);
        break;
    case STOP_SPREADS:
        buffer_format(out, ": its %s spreads over %s %s%s, and the largest has %s.", cum.text,
                      unit_grouped(descent->child_count).text, child, text_plural(descent->child_count),
                      next.text);
        break;
    case STOP_SLIGHT:
        buffer_format(out, ": its largest %s has %s, under a tenth of where * began.", child, next.text);
        break;
    case STOP_NOISE:
        if (comparing)
            buffer_format(out, ": the change in its largest %s, %s, is within %s.", child, next.text,
                          result_noise_noun(result));
        else
            buffer_format(out, ": its largest %s has only %" PRId64 " sample%s, which may be noise.", child,
                          descent->next_figures.samples.cum,
                          text_plural((size_t)descent->next_figures.samples.cum));
        break;
    }
    buffer_add(out, " * again goes on.");
}

void tree_explain(const struct ui *ui, struct buffer *out)
{
    const struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    if (!row || tree_is_empty(state))
        return;
    const struct result *result = state->result;
    const struct numeral cum = shown_figure(result, row->figures.cum);
    struct buffer name = {0};
    add_short_label(&name, result, row->node);
    const bool is_plain = !result_summary(result)->comparing && !result_summary(result)->query.mean;
    if (row->is_chain) {
        buffer_format(out,
                      state->shape.callers ? "%s came through these %" PRIu32
                                             ", each with next to no other caller. → shows each."
                                           : "%s goes through these %" PRIu32
                                             ", which each pass all or nearly all of it on. → shows each.",
                      cum.text, row->via_count);
    } else if (!is_plain && !row->is_loop) {
        buffer_add(out, row->depth ? "On this path, " : "");
        explain_figures(out, result, name.bytes, &row->figures);
    } else if (row->is_loop) {
        buffer_format(out,
                      "%s went round this loop back to %s, up to %" PRIu32
                      " deep. It is already in the rows beside this "
                      "one: do not add it. R unfolds it.",
                      cum.text, name.bytes, row->loop_depth);
    } else if (row->node == result_all_node(result)) {
        buffer_format(
            out, "All %s of the profile, by %s", cum.text,
            state->shape.callers
                ? "function, as in top. Open one to see who called it; * follows its heaviest callers."
                : "where its stacks start.");
    } else if (row->depth == 0 && row->figures.flat != result_figures(result, row->node).flat) {
        buffer_format(
            out,
            "%s is recursive: %s in all (cum), each sample once. Of its %s flat, %s is on this row and the "
            "rest on its ↻ rows further down.",
            name.bytes, cum.text, shown_figure(result, result_figures(result, row->node).flat).text,
            shown_figure(result, row->figures.flat).text);
    } else if (row->depth == 0 || is_explained_by_name(result, row)) {
        explain_node(out, result, row->node);
    } else if (!state->shape.callers) {
        buffer_add(out, "On this path, ");
        explain_figures(out, result, name.bytes, &row->figures);
    } else if (row->depth == 1 && tree_is_whole_program(state)) {
        buffer_format(out, "%s is the flat of %s. %s", cum.text, name.bytes,
                      !row->has_children ? "No sample shows who called it."
                      : row->open ? "The rows below split that among its callers; * follows the heaviest."
                                  : "Open the row to see who called it for that.");
    } else {
        explain_caller(out, state, row);
    }
    buffer_free(&name);
}
