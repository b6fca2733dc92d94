/* The bars, with their names and scales. */
#include <math.h>

#include "ui/widgets/widgets.h"
#include "view.h"

enum { EIGHTHS = 8 };

struct painter {
    const struct ui *ui;
    const struct timeline_state *state;
    struct timeline_plan plan;
    struct time_interval lit, also_lit; /* bars outside both are dimmed */
    int cursor, anchor;                 /* columns; the latter is negative unless a range is being marked */
};

struct bars {
    const double *heights, *parts; /* the latter may be NULL */
    double scale;
    bool has_cursor;
};

/* The least that is not nothing still shows. */
static int level_of(double height, double scale, int levels)
{
    if (height <= 0 || scale <= 0)
        return 0;
    return (int)fmax(1, round(fmin(height / scale, 1) * levels));
}

static int eighths_in_cell(int level, int cell)
{
    const int above = level - cell * EIGHTHS;
    return above < 0 ? 0 : above < EIGHTHS ? above : EIGHTHS;
}

/* Without colour, the selected function is solid and the rest is dotted. */
static uint32_t bar_glyph(const struct canvas *canvas, int eighths, bool is_selected)
{
    static const uint32_t dots[] = {U'⣀', U'⣤', U'⣶', U'⣿'};
    if (canvas->ascii)
        return (uint32_t)(is_selected ? "__===###" : "..:::|||")[(unsigned)(eighths - 1) % EIGHTHS];
    return is_selected || canvas->coloured ? U'▁' + (uint32_t)eighths - 1 : dots[(eighths - 1) / 2];
}

static bool is_lit(const struct painter *painter, int column)
{
    const struct time_interval time = columns_interval(painter->state->chart.columns, column, 1);
    return time_length(time_overlap(time, painter->lit)) > 0 ||
           time_length(time_overlap(time, painter->also_lit)) > 0;
}

static void draw_cell(const struct painter *painter, struct pen *pen, const struct bars *bars, int column,
                      int filled, int part)
{
    const bool is_cursor = bars->has_cursor && column == painter->cursor, lit = is_lit(painter, column);
    const bool is_selected = part * 2 >= filled;
    if (!filled) {
        const bool is_edge = column == painter->cursor || column == painter->anchor;
        const uint32_t line = pen->canvas->ascii ? '!' : U'│';
        pen_put(pen, is_cursor ? STYLE_STRONG : STYLE_DIM, is_edge ? line : ' ');
    } else if (is_cursor) {
        pen_put(pen, STYLE_STRONG, bar_glyph(pen->canvas, filled, is_selected));
    } else if (lit && part && part < filled && filled == EIGHTHS && pen->canvas->coloured &&
               !pen->canvas->ascii) {
        pen_put(pen, STYLE_BAR_SPLIT, bar_glyph(pen->canvas, part, true));
    } else {
        const enum style outside = is_selected ? STYLE_BAR_SELECTED_OUTSIDE : STYLE_BAR_OUTSIDE;
        pen_put(pen,
                !lit          ? outside
                : is_selected ? STYLE_BAR_SELECTED
                              : STYLE_BAR,
                bar_glyph(pen->canvas, filled, is_selected));
    }
}

/* A full bar stops an eighth short of the top, which keeps the lanes apart. */
static void draw_bars(const struct painter *painter, struct area area, const struct bars *bars)
{
    const int levels = area.height * EIGHTHS - 1;
    for (int row = 0; row < area.height; row++) {
        struct pen pen = area_pen(area, row);
        const int cell = area.height - 1 - row;
        for (int column = 0; column < painter->state->chart.columns.count; column++) {
            const double height = bars->heights[column];
            const int level = level_of(height, bars->scale, levels);
            const int part = bars->parts && level ? (int)lround(bars->parts[column] / height * level) : 0;
            draw_cell(painter, &pen, bars, column, eighths_in_cell(level, cell), eighths_in_cell(part, cell));
        }
    }
}

static void draw_scale(const struct painter *painter, struct area area, double scale)
{
    const struct timeline_state *state = painter->state;
    area_take_left(&area, state->chart.columns.count + 1);
    struct pen pen = area_pen(area, 0);
    if (scale > 0)
        pen_write(&pen, STYLE_DIM, chart_height_for_people(state->timeline, &state->chart, scale).text);
}

/* Takes the margin from `area`, and returns a pen for a name in it. */
static struct pen take_margin(const struct painter *painter, struct area *area, bool is_cursor)
{
    struct area margin = area_take_left(area, painter->plan.bars_left);
    return begin_row(area_take_left(&margin, 1 + painter->plan.name_width), 0, is_cursor);
}

static void draw_line_name(const struct painter *painter, struct pen *pen, const struct timeline_line *line)
{
    struct buffer name = {0};
    timeline_name_line(&name, line);
    if (line->kind == LINE_GROUP)
        pen_write(pen, STYLE_KEY, !line->is_open ? "▸ " : pen->canvas->ascii ? "- " : "▾ ");
    else if (line->kind == LINE_LANE)
        pen_write(pen, STYLE_PLAIN, line->group ? "   " : "");
    const enum style style = line->kind == LINE_WHOLE ? STYLE_STRONG : STYLE_PLAIN;
    const char *id = line->kind == LINE_LANE && line->group ? strrchr(buffer_text(&name), '(') : NULL;
    if (id && pen_measure(pen, buffer_text(&name)) > pen_room(pen))
        draw_tail(pen, style, id, pen_room(pen)); /* its group has the name */
    else if (pen_measure(pen, buffer_text(&name)) <= pen_room(pen))
        draw_searched(pen, style, buffer_text(&name), painter->ui->search);
    else
        draw_tail(pen, style, buffer_text(&name), pen_room(pen));
    buffer_free(&name);
}

static void draw_line(const struct painter *painter, struct area area, size_t index)
{
    const struct timeline_state *state = painter->state;
    const struct timeline_line *line = &state->lines.items[index];
    struct area margin = area;
    margin = area_take_left(&margin, painter->plan.bars_left - 1);
    struct pen pen = take_margin(painter, &area, index == state->line);
    draw_line_name(painter, &pen, line);
    if (painter->plan.total_width && state->chart.measure != CHART_LEVEL) {
        struct pen total = area_pen(margin, 0);
        total.column = pen.end;
        pen_right(&total, STYLE_DIM, painter->plan.total_width,
                  unit_for_people(line->total, result_summary(state->shown.result)->unit).text);
    }
    if (index == state->line)
        end_cursor_row(margin, 0, painter->ui->at.pane == PANE_TIMELINE);
    if (line->row == NONE) {
        pen = area_pen(area, 0);
        pen_write(&pen, STYLE_DIM, "…");
        return;
    }
    const struct chart_row *row = &state->chart.rows.items[line->row];
    draw_bars(painter, area, &(struct bars){row->heights, row->parts, row->scale, index == state->line});
    draw_scale(painter, area, row->scale);
}

static void draw_node_name(struct pen *pen, enum style style, const struct result *result, uint32_t node)
{
    struct buffer name = {0};
    if (granularity_has_names(result_summary(result)->query.granularity))
        add_fitted_label(&name, result, node, pen_room(pen));
    else
        add_short_label(&name, result, node);
    draw_tail(pen, style, buffer_text(&name), pen_room(pen));
    buffer_free(&name);
}

/* Names what is on top of the stacks, wherever that stays the same for a while. */
static void draw_on_top(const struct painter *painter, struct area area)
{
    enum { SHORTEST_NAME = 4 };
    const struct timeline_state *state = painter->state;
    struct pen pen = take_margin(painter, &area, false);
    pen_format(&pen, STYLE_DIM, "%s%s", state->timeline->is_of_waits ? "mostly in" : "on top",
               state->chart.stretches.count ? "" : ": many");
    for (size_t i = 0; i < state->chart.stretches.count; i++) {
        const struct chart_stretch *stretch = &state->chart.stretches.items[i];
        struct area room = area;
        area_take_left(&room, stretch->first);
        pen = area_pen(area_take_left(&room, stretch->count), 0);
        pen_put(&pen, STYLE_DIM, U'└');
        if (pen_room(&pen) >= SHORTEST_NAME)
            draw_node_name(&pen, stretch->node == state->shown.node ? STYLE_BAR_SELECTED : STYLE_PLAIN,
                           state->shown.result, stretch->node);
        pen_repeat(&pen, STYLE_DIM, U'─', pen_room(&pen));
    }
}

/* The selection gets a row of its own too, since a small one vanishes within the bars. */
static void draw_selection(const struct painter *painter, struct area area)
{
    const struct timeline_state *state = painter->state;
    const double *parts = state->chart.rows.items[0].parts;
    struct pen pen = take_margin(painter, &area, false);
    draw_node_name(&pen, STYLE_BAR_SELECTED, state->shown.result, state->shown.node);
    draw_bars(painter, area, &(struct bars){parts, parts, state->chart.part_scale});
    draw_scale(painter, area, state->chart.part_scale);
}

static void draw_marks(const struct painter *painter, struct area area, const struct chart_marks *marks)
{
    struct pen pen = take_margin(painter, &area, false);
    pen_write(&pen, STYLE_KEYWORD, marks->name ? marks->name : "other phases");
    pen = area_pen(area, 0);
    for (int column = 0; column < painter->state->chart.columns.count; column++) {
        const double share = marks->shares[column];
        pen_put(&pen, STYLE_KEYWORD, share >= 0.5 ? U'■' : share > 0 ? U'·' : ' ');
    }
}

static void draw_lanes(const struct painter *painter, struct list *list, struct area area)
{
    const int height = painter->plan.lane_height;
    list->cursor = painter->state->line ? painter->state->line - 1 : 0;
    list_frame(list, area.height / height);
    for (size_t i = list->first; i < list->count && area.height >= height; i++)
        draw_line(painter, area_take_top(&area, height), i + 1);
}

static void add_to_legend(struct pen *pen, enum style style, uint32_t sign, const char *meaning)
{
    if (pen_room(pen) < pen_measure(pen, meaning) + 4)
        return;
    pen_write(pen, STYLE_PLAIN, "  ");
    pen_put(pen, style, sign);
    pen_format(pen, STYLE_DIM, " %s", meaning);
}

static void draw_legend(const struct painter *painter, struct area line)
{
    const struct timeline_state *state = painter->state;
    const struct shown_ranges ranges = timeline_ranges(state);
    struct buffer text = {0};
    struct pen pen = area_pen(line, 0);
    timeline_describe_measure(&text, state);
    pen_format(&pen, STYLE_DIM, " A full bar, at the right: %s.", buffer_text(&text));
    if (result_summary(state->shown.result)->subject->times.lacks_gaps)
        pen_write(&pen, STYLE_WARNING, " The file has no gaps.");
    if (time_length(ranges.kept))
        add_to_legend(&pen, STYLE_TITLE, U'━', "kept");
    if (ranges.base_is_rest || time_length(ranges.base))
        add_to_legend(&pen, STYLE_SHRUNK, U'┅', "base");
    if (state->list.count > state->list.first + (size_t)state->list.height) {
        buffer_cut(&text, 0);
        buffer_format(&text, "%zu more", state->list.count - state->list.first - (size_t)state->list.height);
        add_to_legend(&pen, STYLE_KEY, U'↓', text.bytes);
    }
    if (state->shown.node != NONE) {
        buffer_cut(&text, 0);
        add_short_label(&text, state->shown.result, state->shown.node);
        add_to_legend(&pen, STYLE_BAR_SELECTED, bar_glyph(pen.canvas, EIGHTHS, true), buffer_text(&text));
        add_to_legend(&pen, STYLE_BAR, bar_glyph(pen.canvas, EIGHTHS, false), "the rest");
    }
    buffer_free(&text);
}

static void draw_absence(struct area area, const struct ui *ui)
{
    const struct timeline_state *state = ui->timeline;
    if (state->timeline) {
        draw_emptiness(area, state->shown.result);
        return;
    }
    struct buffer text = {0};
    buffer_format(&text, "%s.\n\n", state->error.message);
    if (profile_has_times(result_summary(state->shown.result)->subject))
        buffer_add(&text, "Press m for another metric.");
    else if (ui->session->live.interval && ui->session->live.view != VIEW_SUM)
        buffer_add(&text, "Press V for the sum so far, in which each capture has its own time.");
    else
        buffer_add(&text, "To see when things happened, open one of these:\n"
                          "native   ptui --record -- COMMAND, or perf record -g\n"
                          "Go       go test -trace=trace.out, or /debug/pprof/trace of a service\n"
                          "Node     node --cpu-prof app.js\n"
                          "Python   py-spy record -f speedscope -o out.json -- python app.py");
    draw_notice(area, text.bytes);
    buffer_free(&text);
}

void timeline_draw(struct ui *ui, struct area area)
{
    struct timeline_state *state = ui->timeline;
    state->height = area.height;
    if (!timeline_has_bars(state)) {
        if (state->shown.result)
            draw_absence(area, ui);
        return;
    }
    const struct shown_ranges ranges = timeline_ranges(state);
    struct painter painter = {ui,          state,       timeline_plan(ui, area.height),
                              ranges.kept, ranges.base, timeline_cursor_column(state),
                              -1};
    const struct timeline_plan *plan = &painter.plan;
    if (state->marking != UNMARKED)
        painter.lit = painter.also_lit = timeline_target(state).range;
    else if (!time_length(ranges.kept))
        painter.lit = state->timeline->extent;
    if (state->marking == MARKING)
        painter.anchor = columns_find(state->chart.columns, state->mark.start);
    timeline_draw_axis(ui, plan, &area);
    for (int i = 0; i < plan->marks; i++)
        draw_marks(&painter, area_take_top(&area, 1), &state->chart.marks.items[i]);
    draw_line(&painter, area_take_top(&area, plan->whole), 0);
    draw_on_top(&painter, area_take_top(&area, plan->on_top));
    if (plan->part)
        draw_selection(&painter, area_take_top(&area, plan->part));
    draw_lanes(&painter, &state->list, area_take_top(&area, plan->lanes));
    draw_legend(&painter, area_take_top(&area, plan->legend));
}
