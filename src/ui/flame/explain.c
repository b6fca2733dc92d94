/* The flame pane's title, and its frames in plain words. */
#include "ui/widgets/explain.h"
#include "ui/widgets/widgets.h"
#include "view.h"

void flame_title(const struct ui *ui, struct buffer *out)
{
    const struct flame_state *state = ui->flame;
    if (!state->is_placed)
        return;
    if (flame_is_sandwich(state))
        buffer_add(out, "sandwich");
    else
        buffer_add(out, state->shown.shape.callers ? "inverted" : "callees");
    if (state->halves[MAIN_HALF].zoom.frame != FLAME_ROOT ||
        state->halves[CALLERS_HALF].zoom.frame != FLAME_ROOT)
        buffer_add(out, ", zoomed");
    buffer_add(out, state->shown.shape.unfolded ? ", unfolded" : "");
    buffer_add(out, profile_is_estimated(result_summary(ui->result)->subject) ? ", paths estimated" : "");
}

static void add_amount(struct buffer *out, const struct result *result, const struct figures *figures)
{
    const struct summary *summary = result_summary(result);
    if (summary->comparing)
        buffer_format(out, "%s → %s", shown_amount(result, figures->before.cum).text,
                      shown_amount(result, figures->after.cum).text);
    else if (summary->query.mean)
        buffer_format(out, "a mean of %s", shown_amount(result, figures->cum).text);
    else
        buffer_format(out, "%s (%s)", result_in_words(result, figures->cum).text,
                      shown_share(result, figures->cum).text);
}

void flame_describe_matches(struct buffer *out, const struct flame_state *state)
{
    add_amount(out, state->shown.result, &state->halves[MAIN_HALF].matches.figures);
}

static void explain_root(struct buffer *out, const struct flame_state *state, const struct figures *figures)
{
    const bool downwards = !state->root_at_bottom;
    if (flame_is_sandwich(state))
        add_short_label(out, state->shown.result, state->shown.shape.root);
    buffer_add(out, flame_is_sandwich(state) ? " has " : "All stacks: ");
    add_amount(out, state->shown.result, figures);
    if (flame_is_sandwich(state))
        buffer_format(out, " in all (cum). Its callers are %s it, and what it calls is %s.",
                      downwards ? "above" : "below", downwards ? "below" : "above");
    else if (state->shown.shape.callers)
        buffer_format(out, ". Next is each function by its own cost (flat), and %s it its callers.",
                      downwards ? "below" : "above");
    else
        buffer_format(out,
                      ". %s each function is what it calls. Wider costs more; left to right is not time.",
                      downwards ? "Below" : "Above");
}

static void explain_caller(struct buffer *out, const struct flame_state *state, const char *name,
                           const struct figures *figures)
{
    const struct flame *flame = state->halves[state->half].flame;
    uint32_t origin = flame_is_sandwich(state) ? FLAME_ROOT : state->frame;
    while (origin != FLAME_ROOT && flame_parent(flame, origin) != FLAME_ROOT)
        origin = flame_parent(flame, origin);
    add_amount(out, state->shown.result, figures);
    buffer_add(out, origin == state->frame ? " is the flat of "
                    : origin == FLAME_ROOT ? " of the cum of "
                                           : " of the flat of ");
    add_short_label(out, state->shown.result, flame_node(flame, origin));
    if (origin == state->frame)
        buffer_add(out, ": the cost of its own code, whoever called it.");
    else
        buffer_format(out, " came by this path, through %s.", name);
}

void flame_explain(const struct ui *ui, struct buffer *out)
{
    const struct flame_state *state = ui->flame;
    const struct flame_box *box = state->is_placed ? flame_cursor_box(state) : NULL;
    if (!box)
        return;
    const struct result *result = state->shown.result;
    const struct flame *flame = state->halves[state->half].flame;
    const uint32_t node = flame_node(flame, state->frame);
    const struct figures figures = flame_figures(flame, state->frame);
    struct buffer name = {0};
    add_short_label(&name, result, node);
    if (flame_cursor_is_run(state)) {
        buffer_format(out, "%s frames too thin to draw have ", unit_grouped(box->span.run).text);
        add_amount(out, result, &box->figures);
        buffer_format(out, " together. The largest is %s.", buffer_text(&name));
    } else if (state->frame == FLAME_ROOT) {
        explain_root(out, state, &figures);
    } else if (result_node(result, node)->synthetic && figures.cum == result_figures(result, node).cum) {
        explain_node(out, result, node);
    } else if (state->shown.shape.callers || state->half == CALLERS_HALF) {
        explain_caller(out, state, buffer_text(&name), &figures);
    } else {
        buffer_add(out, "On this path, ");
        explain_figures(out, result, buffer_text(&name), &figures);
    }
    buffer_add(out, box->span.run ? " Enter zooms in." : "");
    buffer_free(&name);
}
