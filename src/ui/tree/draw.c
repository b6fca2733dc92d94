#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "ptui/runtimes/names.h"
#include "ui/widgets/widgets.h"
#include "view.h"

enum {
    BAR_WIDTH = 10,
    WIDTH_FOR_BARS = 100,
    NARROW_BAR_WIDTH = 4,
    WIDTH_FOR_NARROW_BARS = 76,
    ROOM_FOR_NAMES = 30,
    LONGEST_VIA = 16,
    WIDEST_STEP = 40,
    LEAST_ROWS_FOR_CALLERS = 3
};

/* Returns what follows the last separator outside brackets. */
static const char *last_part(const char *name)
{
    const char *part = name;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        depth += strchr("([<{", *at) ? 1 : depth && strchr(")]>}", *at) ? -1 : 0;
        if (!depth && strchr(".:", *at) && (isalpha((unsigned char)at[1]) || at[1] == '_'))
            part = at + 1;
    }
    return part;
}

/* Adds the name of one step of a loop or a chain. */
static void add_step(struct buffer *out, const struct result *result, uint32_t node, bool briefly)
{
    if (!granularity_has_names(result_summary(result)->query.granularity)) {
        add_short_label(out, result, node);
        return;
    }
    struct buffer name = {0};
    add_fitted_name(&name, result, result_node(result, node)->routine, WIDEST_STEP);
    buffer_add(out, briefly ? last_part(buffer_text(&name)) : name_without_package(buffer_text(&name)));
    buffer_free(&name);
}

/* Names at most `most` of the loop's functions, and briefly if that is under LONGEST_VIA. */
static void describe_loop(struct buffer *out, const struct tree_state *state, const struct outline_row *row,
                          uint32_t most)
{
    buffer_add(out, row->via_count ? "via " : "itself");
    for (uint32_t i = 0; i < row->via_count && i <= most; i++) {
        buffer_add(out, !i ? "" : state->shape.callers ? " ← " : " → ");
        if (i == most)
            buffer_add(out, "…");
        else
            add_step(out, state->result, state->rows.via.items[row->via + i], most < LONGEST_VIA);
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
    } while (!state->list.shift && pen_measure(pen, text.bytes) > pen_room(pen) && most-- > 0);
    pen->hidden = state->list.shift;
    pen_write(pen, STYLE_DIM, text.bytes);
    buffer_free(&text);
}

/* Names the chain's first wrappers, at most `most` of them, and then its last. */
static void describe_chain(struct buffer *out, const struct tree_state *state, const struct outline_row *row,
                           uint32_t most, bool briefly)
{
    const char *arrow = state->shape.callers ? " ← " : " → ";
    buffer_format(out, "%" PRIu32 " %s: ", row->via_count, state->shape.callers ? "callers" : "wrappers");
    for (uint32_t i = 0; i < row->via_count; i++) {
        const bool is_last = i + 1 == row->via_count;
        if (i > most && !is_last)
            continue;
        buffer_add(out, i ? arrow : "");
        if (i == most && !is_last)
            buffer_add(out, "…");
        else
            add_step(out, state->result, state->rows.via.items[row->via + i], briefly);
    }
}

static void draw_chain(struct pen *pen, const struct tree_state *state, const struct outline_row *row,
                       const char *search)
{
    struct buffer text = {0};
    pen_write(pen, STYLE_KEY, "▸ ");
    describe_chain(&text, state, row, LONGEST_VIA, false);
    for (uint32_t most = LONGEST_VIA + 1;
         !state->list.shift && pen_measure(pen, text.bytes) > pen_room(pen) && most-- > 0;) {
        buffer_cut(&text, 0);
        describe_chain(&text, state, row, most, true);
    }
    pen->hidden = state->list.shift;
    draw_searched(pen, STYLE_DIM, text.bytes, search);
    buffer_free(&text);
}

static void draw_figures(struct pen *pen, const struct tree_state *state, const struct outline_row *row,
                         int bar_width)
{
    const struct result *result = state->result;
    const struct figures *figures = &row->figures;
    const int64_t total = result_summary(result)->total;
    const enum style heat =
        row->is_loop ? STYLE_DIM : figure_style(result, figures->cum, figures->cum_significant, total);
    draw_before_and_after(pen, result, figures->before.cum, figures->after.cum);
    if (row->depth > 1 && profile_is_estimated(result_summary(result)->subject))
        draw_estimate(pen, result, heat, figures->cum);
    else if (row->is_loop)
        draw_figure(pen, result, heat, figures->cum, figures->cum_significant);
    else
        draw_cum(pen, result, heat, row->node, figures);
    if (!result_summary(result)->comparing)
        pen_right(pen, heat, share_width(result), row->is_loop ? "" : shown_share(result, figures->cum).text);
    if (row->is_loop || row->is_chain || state->is_preview)
        pen_repeat(pen, STYLE_PLAIN, ' ', figure_width(result));
    else
        draw_figure(pen, result, figure_style(result, figures->flat, figures->flat_significant, total),
                    figures->flat, figures->flat_significant);
    pen_write(pen, STYLE_PLAIN, bar_width ? "  " : " ");
    /* A child's change can exceed its parent's. */
    const int64_t whole = result_summary(result)->comparing ? total : state->rows.rows.items[0].figures.cum;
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

static void draw_branch(struct pen *pen, const struct tree_state *state, const struct outline_row *row,
                        const char *search)
{
    const bool ascii = pen->canvas->ascii, synthetic = result_node(state->result, row->node)->synthetic;
    const struct figures everywhere = result_figures(state->result, row->node);
    const char *presence = presence_mark(state->result, &everywhere);
    pen_write(pen, STYLE_KEY, !row->has_children ? "  " : !row->open ? "▸ " : ascii ? "- " : "▾ ");
    draw_node(pen, state->result, row->node,
              (struct name_look){synthetic ? STYLE_DIM : STYLE_PLAIN, search, state->list.shift,
                                 (row->repeats ? 2 : 0) + (int)strlen(presence)});
    pen_write(pen, STYLE_WARNING, presence);
    if (row->repeats)
        pen_write(pen, STYLE_KEY, " ↻");
}

/* Draws the rows that `state` has scrolled to, with `room` for their indentation and names. */
static void draw_rows(const struct ui *ui, const struct tree_state *state, struct area area, int bar_width,
                      int room)
{
    const struct indentation plan = plan_indentation(state, room);
    for (int line = 0; line < area.height && state->list.first + (size_t)line < state->list.count; line++) {
        const size_t index = state->list.first + (size_t)line;
        const struct outline_row *row = &state->rows.rows.items[index];
        const bool is_cursor = index == state->list.cursor;
        struct pen pen = begin_row(area, line, is_cursor);
        draw_figures(&pen, state, row, bar_width);
        indent(&pen, plan, row->depth);
        if (row->is_loop)
            draw_loop(&pen, state, row);
        else if (row->is_chain)
            draw_chain(&pen, state, row, ui->search);
        else
            draw_branch(&pen, state, row, ui->search);
        if (is_cursor)
            end_cursor_row(area, line, ui->at.pane == PANE_TREE);
    }
}

/* Fills spare room with the root's callers. Their root, and with it their cursor, is scrolled away. */
static void draw_callers(const struct ui *ui, struct area area, int bar_width, int room)
{
    struct tree_state preview = *ui->tree;
    area_take_top(&area, area.height > LEAST_ROWS_FOR_CALLERS);
    struct pen heading = begin_row(area_take_top(&area, 1), 0, false);
    pen_format(&heading, STYLE_DIM, "%s Its callers (%s):",
               preview.rows.rows.items[0].has_children ? "Most of it is its own."
                                                       : "No sample shows it calling another function.",
               ui->at.pane == PANE_TREE ? "c goes there" : "3, then c");
    preview.rows = preview.callers;
    preview.shape.callers = preview.is_preview = true;
    preview.list = (struct list){
        .count = preview.rows.rows.count, .first = 1, .height = area.height, .shift = preview.list.shift};
    draw_rows(ui, &preview, area, bar_width, room);
}

void tree_draw(struct ui *ui, struct area area)
{
    struct tree_state *state = ui->tree;
    if (!state->list.count)
        return;
    if (tree_is_empty(state)) {
        draw_emptiness(area, state->result);
        return;
    }
    const bool comparing = result_summary(state->result)->comparing;
    const int bar_width = area.width >= WIDTH_FOR_BARS                        ? BAR_WIDTH
                          : area.width >= WIDTH_FOR_NARROW_BARS && !comparing ? NARROW_BAR_WIDTH
                                                                              : 0;
    struct pen heading = begin_row(area_take_top(&area, 1), 0, false);
    skip_before_and_after(&heading, state->result, true);
    draw_figure_heading(&heading, state->result,
                        value_heading(state->result) ? value_heading(state->result) : "cum");
    if (!comparing)
        pen_right(&heading, STYLE_DIM, share_width(state->result),
                  result_has_shares(state->result) ? "cum%" : "");
    draw_figure_heading(&heading, state->result, "flat");
    list_frame(&state->list, area.height);
    const int room = pen_room(&heading) - bar_width - 3;
    draw_rows(ui, state, area, bar_width, room);
    if (state->list.count >= (size_t)area.height)
        return;
    area_take_top(&area, (int)state->list.count);
    if (state->callers.rows.count && state->callers.rows.items[0].has_children &&
        area.height >= LEAST_ROWS_FOR_CALLERS) {
        draw_callers(ui, area, bar_width, room);
    } else if (!state->rows.rows.items[0].has_children && !tree_is_whole_program(state)) {
        draw_notice(area,
                    state->shape.callers
                        ? "No sample shows another function calling it. In this pane, c shows its callees."
                        : "No sample shows it calling another function. In this pane, c shows its callers.");
    }
}
