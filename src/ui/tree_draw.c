#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "explain.h"
#include "ptui/analysis/glossary.h"
#include "ptui/analysis/names.h"
#include "tree_view.h"
#include "widgets.h"

enum {
    BAR_WIDTH = 10,
    WIDTH_FOR_BARS = 100,
    NARROW_BAR_WIDTH = 4,
    WIDTH_FOR_NARROW_BARS = 76,
    ROOM_FOR_NAMES = 30,
    LONGEST_VIA = 16
};

static bool is_whole_program(const struct tree_state *state)
{
    return state->shape.root == analysis_all_node(state->analysis);
}

void tree_title(const struct ui *ui, struct buffer *out)
{
    const struct tree_state *state = ui->tree;
    if (!state->analysis)
        return;
    if (is_whole_program(state)) {
        buffer_add(out, state->shape.callers ? "caller graph, by flat" : "the whole program");
    } else {
        buffer_add(out, state->shape.callers ? "callers of " : "callees of ");
        add_short_label(out, state->analysis, state->shape.root);
    }
    buffer_add(out, state->shape.unfolded ? ", unfolded" : "");
}

static const char *last_part(const char *name)
{
    const char *part = name;
    for (const char *at = name; *at; at++)
        if (strchr(".:", *at) && (isalpha((unsigned char)at[1]) || at[1] == '_'))
            part = at + 1;
    return part;
}

/* Names at most `most` of the loop's functions, and briefly if that is under LONGEST_VIA. */
static void describe_loop(struct buffer *out, const struct tree_state *state, const struct outline_row *row,
                          uint32_t most)
{
    buffer_add(out, row->via_count ? "via " : "itself");
    for (uint32_t i = 0; i < row->via_count && i <= most; i++) {
        const struct node *node = analysis_node(state->analysis, state->rows.via.items[row->via + i]);
        buffer_add(out, !i ? "" : state->shape.callers ? " ← " : " → ");
        const char *name = name_without_package(analysis_routine(state->analysis, node->routine)->short_name);
        buffer_add(out, i == most ? "…" : most < LONGEST_VIA ? last_part(name) : name);
    }
    buffer_format(out, ", up to %" PRIu32 " deep", row->loop_depth);
    if (row->lighter_loops)
        buffer_format(out, " (+%" PRIu32 " lighter)", row->lighter_loops);
}

static void draw_loop(struct pen *pen, const struct tree_state *state, const struct outline_row *row)
{

    struct buffer text = {0};
    pen_write(pen, STYLE_DIM, "↻ ");
    uint32_t most = LONGEST_VIA;
    do {
        buffer_cut(&text, 0);
        describe_loop(&text, state, row, most);
    } while (!state->list.shift && pen_measure(pen, text.bytes) > pen_room(pen) && --most > 0);
    pen->hidden = state->list.shift;
    pen_write(pen, STYLE_DIM, text.bytes);
    buffer_free(&text);
}

static void draw_figures(struct pen *pen, const struct tree_state *state, const struct outline_row *row,
                         int bar_width)
{
    const struct analysis *analysis = state->analysis;
    const struct figures *figures = &row->figures;
    const int64_t total = analysis_summary(analysis)->total;
    const enum style heat =
        row->is_loop ? STYLE_DIM : figure_style(analysis, figures->cum, figures->cum_significant, total);
    draw_before_and_after(pen, analysis, figures->before.cum, figures->after.cum);
    if (row->is_loop)
        draw_figure(pen, analysis, heat, figures->cum, figures->cum_significant);
    else
        draw_cum(pen, analysis, heat, row->node, figures);
    if (!analysis_summary(analysis)->comparing)
        pen_right(pen, heat, share_width(analysis),
                  row->is_loop ? "" : shown_share(analysis, figures->cum).text);
    if (row->is_loop)
        pen_repeat(pen, STYLE_PLAIN, ' ', figure_width(analysis));
    else
        draw_figure(pen, analysis, figure_style(analysis, figures->flat, figures->flat_significant, total),
                    figures->flat, figures->flat_significant);
    pen_write(pen, STYLE_PLAIN, bar_width ? "  " : " ");
    /* A child's change can exceed its parent's. */
    const int64_t whole =
        analysis_summary(analysis)->comparing ? total : state->rows.rows.items[0].figures.cum;
    draw_bar(pen, heat, row->is_loop ? 0 : share_of(figures->cum, whole), bar_width);
    pen_write(pen, STYLE_PLAIN, " ");
}

/* Indentation that keeps the rows around the cursor readable at any depth. */
struct indentation {
    uint32_t hidden, levels; /* depth that is left out; levels that fit */
    int step;
};

static struct indentation plan_indentation(const struct tree_state *state, int room)
{
    const int spare = room - ROOM_FOR_NAMES > room / 4 ? room - ROOM_FOR_NAMES : room / 4 + 1;
    const struct outline_row *rows = state->rows.rows.items;
    uint32_t deepest = 0;
    for (size_t i = state->list.first;
         i < state->list.count && i < state->list.first + (size_t)state->list.height; i++)
        deepest = rows[i].depth > deepest ? rows[i].depth : deepest;
    const uint32_t columns = spare > 1 ? (uint32_t)spare : 1, cursor = rows[state->list.cursor].depth;
    if (2 * deepest <= columns)
        return (struct indentation){0, columns / 2, 2};
    const uint32_t wanted = deepest < cursor + columns / 4 ? deepest : cursor + columns / 4;
    return (struct indentation){wanted > columns ? wanted - columns : 0, columns, 1};
}

static void indent(struct pen *pen, struct indentation plan, uint32_t depth)
{
    const uint32_t level = depth < plan.hidden ? 0 : depth - plan.hidden;
    pen_repeat(pen, STYLE_PLAIN, ' ', plan.step * (int)(level < plan.levels ? level : plan.levels));
    /* Where the indentation cannot tell the depth, a number does. */
    if ((plan.hidden && depth && depth <= plan.hidden) || level > plan.levels)
        pen_format(pen, STYLE_DIM, "%" PRIu32 " ", depth);
}

static void draw_branch(struct pen *pen, const struct ui *ui, const struct outline_row *row)
{
    const struct tree_state *state = ui->tree;
    const bool ascii = pen->canvas->ascii, synthetic = analysis_node(state->analysis, row->node)->synthetic;
    const struct figures everywhere = analysis_figures(state->analysis, row->node);
    const char *presence = presence_mark(state->analysis, &everywhere);
    pen_write(pen, STYLE_KEY, !row->has_children ? "  " : !row->open ? "▸ " : ascii ? "- " : "▾ ");
    draw_node(pen, state->analysis, row->node,
              (struct name_look){synthetic ? STYLE_DIM : STYLE_PLAIN, ui->search, state->list.shift,
                                 (row->repeats ? 2 : 0) + (int)strlen(presence)});
    pen_write(pen, STYLE_WARNING, presence);
    if (row->repeats)
        pen_write(pen, STYLE_KEY, " ↻");
}

void tree_draw(struct ui *ui, struct area area)
{
    struct tree_state *state = ui->tree;
    if (!state->list.count)
        return;
    const bool comparing = analysis_summary(state->analysis)->comparing;
    const int bar_width = area.width >= WIDTH_FOR_BARS                        ? BAR_WIDTH
                          : area.width >= WIDTH_FOR_NARROW_BARS && !comparing ? NARROW_BAR_WIDTH
                                                                              : 0;
    struct pen heading = begin_row(area_take_top(&area, 1), 0, false);
    skip_before_and_after(&heading, state->analysis, true);
    draw_figure_heading(&heading, state->analysis,
                        value_heading(state->analysis) ? value_heading(state->analysis) : "cum");
    if (!comparing)
        pen_right(&heading, STYLE_DIM, share_width(state->analysis), "cum%");
    draw_figure_heading(&heading, state->analysis, "flat");
    list_frame(&state->list, area.height);
    const struct indentation plan = plan_indentation(state, pen_room(&heading) - bar_width - 3);
    for (int line = 0; line < area.height && state->list.first + (size_t)line < state->list.count; line++) {
        const size_t index = state->list.first + (size_t)line;
        const struct outline_row *row = &state->rows.rows.items[index];
        struct pen pen = begin_row(area, line, index == state->list.cursor);
        draw_figures(&pen, state, row, bar_width);
        indent(&pen, plan, row->depth);
        if (row->is_loop)
            draw_loop(&pen, state, row);
        else
            draw_branch(&pen, ui, row);
        if (index == state->list.cursor)
            end_cursor_row(area, line, ui->at.pane == PANE_TREE);
    }
    if (!state->rows.rows.items[0].has_children && !is_whole_program(state)) {
        area_take_top(&area, (int)state->list.count);
        draw_notice(area,
                    state->shape.callers
                        ? "No sample shows another function calling it. In this pane, c shows its callees."
                        : "No sample shows it calling another function. In this pane, c shows its callers.");
    }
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
    while (origin->depth > (is_whole_program(state) ? 1U : 0U))
        origin = parent_of(state, origin);
    buffer_format(out, "%s of the %s %s ", shown_figure(state->analysis, row->figures.cum).text,
                  shown_figure(state->analysis, origin->figures.cum).text,
                  is_whole_program(state) ? "flat of" : "cum of");
    add_short_label(out, state->analysis, origin->node);
    buffer_add(out, " came by this path, through ");
    add_short_label(out, state->analysis, row->node);
    buffer_add(out, ".");
}

/* Whether what top says of the node is as true of this branch, and says more. */
static bool is_explained_by_name(const struct analysis *analysis, const struct outline_row *row)
{
    const char *name = analysis_place(analysis, row->node).name;
    if (analysis_node(analysis, row->node)->synthetic ||
        meaning_is_waiting(analysis_summary(analysis)->meaning))
        return row->figures.cum == analysis_figures(analysis, row->node).cum;
    return name && glossary_explain(name);
}

void tree_explain(const struct ui *ui, struct buffer *out)
{
    const struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    if (!row)
        return;
    const struct analysis *analysis = state->analysis;
    const struct numeral cum = shown_figure(analysis, row->figures.cum);
    struct buffer name = {0};
    add_short_label(&name, analysis, row->node);
    const bool is_plain = !analysis_summary(analysis)->comparing && !analysis_summary(analysis)->query.mean;
    if (!is_plain && !row->is_loop) {
        buffer_add(out, row->depth ? "On this path, " : "");
        explain_figures(out, analysis, name.bytes, &row->figures);
    } else if (row->is_loop) {
        buffer_format(out,
                      "%s went round this loop back to %s, up to %" PRIu32
                      " deep. It is already in the rows beside this "
                      "one: do not add it. R unfolds it.",
                      cum.text, name.bytes, row->loop_depth);
    } else if (row->node == analysis_all_node(analysis)) {
        buffer_format(
            out, "All %s of the profile, by %s", cum.text,
            state->shape.callers
                ? "function, as in top. Open one to see who called it; * follows its heaviest callers."
                : "where its stacks start.");
    } else if (row->depth == 0 && row->figures.flat != analysis_figures(analysis, row->node).flat) {
        buffer_format(
            out,
            "%s is recursive: %s in all (cum), each sample once. Of its %s flat, %s is on this row and the "
            "rest on its ↻ rows further down.",
            name.bytes, cum.text, shown_figure(analysis, analysis_figures(analysis, row->node).flat).text,
            shown_figure(analysis, row->figures.flat).text);
    } else if (row->depth == 0 || is_explained_by_name(analysis, row)) {
        explain_node(out, analysis, row->node);
    } else if (!state->shape.callers) {
        buffer_add(out, "On this path, ");
        explain_figures(out, analysis, name.bytes, &row->figures);
    } else if (row->depth == 1 && is_whole_program(state)) {
        buffer_format(out, "%s is the flat of %s. %s", cum.text, name.bytes,
                      !row->has_children ? "No sample shows who called it."
                      : row->open ? "The rows below split that among its callers; * follows the heaviest."
                                  : "Open the row to see who called it for that.");
    } else {
        explain_caller(out, state, row);
    }
    buffer_free(&name);
}
