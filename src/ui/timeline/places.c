/* Where things are: on the screen, and in time. */
#include "ptui/base/text.h"
#include "ui/widgets/widgets.h"
#include "view.h"

enum {
    NARROWEST_NAME = 8,
    WIDEST_NAME = 30,
    TOTALS_FROM_WIDTH = 110,
    TALLEST_WHOLE = 10,
    TALLEST_LANE = 3,
    ROOMY_HEIGHT = 11, /* from which there is more than the axis and the bars */
    SIDEWAYS_COLUMNS = 10,
};

static int64_t within(int64_t value, int64_t low, int64_t high)
{
    return value > high ? (high > low ? high : low) : value < low ? low : value;
}

struct timeline_plan timeline_plan_columns(const struct ui *ui)
{
    const int scale_width = result_summary(ui->result)->unit.family == UNIT_MEMORY ? 10 : 7;
    struct timeline_plan plan = {(int)within(ui->width / 5, NARROWEST_NAME, WIDEST_NAME),
                                 ui->width >= TOTALS_FROM_WIDTH ? scale_width + 1 : 0};
    plan.bars_left = 1 + plan.name_width + plan.total_width + 1;
    plan.most_columns = (int)within(ui->width - plan.bars_left - scale_width, 1, INT16_MAX);
    return plan;
}

struct timeline_plan timeline_plan(const struct ui *ui, int height)
{
    const struct timeline_state *state = ui->timeline;
    struct timeline_plan plan = timeline_plan_columns(ui);
    const int lanes = (int)within((int64_t)state->lines.count - 1, 0, INT16_MAX);
    plan.axis = height > 3 ? 2 : height > 1;
    if (height >= ROOMY_HEIGHT) {
        plan.overview = state->step != 0;
        plan.on_top = plan.legend = 1;
        plan.part = state->shown.node != NONE;
        plan.marks = (int)within((int64_t)state->chart.marks.count, 0, height - ROOMY_HEIGHT + 1);
    }
    const int left = height - plan.axis - plan.overview - plan.on_top - plan.legend - plan.part - plan.marks;
    const int spare = left - lanes * (left > 3 * lanes ? 2 : 1); /* with room, lanes are taller too */
    plan.whole = (int)within(spare > left / 3 ? spare : left / 3, 1, TALLEST_WHOLE);
    plan.lane_height = lanes ? (int)within((left - plan.whole) / lanes, 1, TALLEST_LANE) : 1;
    plan.lanes = (int)within((int64_t)lanes * plan.lane_height, 0, left - plan.whole);
    return plan;
}

static int64_t extent_of(const struct ui *ui)
{
    return profile_extent(result_summary(ui->result)->subject).end;
}

static int64_t fitting_step(const struct ui *ui)
{
    return chart_round_step((extent_of(ui) - 1) / timeline_plan_columns(ui).most_columns + 1);
}

struct time_columns timeline_columns(struct ui *ui)
{
    struct timeline_state *state = ui->timeline;
    const int64_t extent = extent_of(ui), fitting = fitting_step(ui);
    if (!extent)
        return (struct time_columns){0, 1, 1};
    state->step = state->step < fitting ? state->step : 0;
    state->cursor = within(state->cursor, 0, extent - 1);
    state->marking = state->mark.start < extent ? state->marking : UNMARKED;
    const int64_t step = state->step ? state->step : fitting, all = (extent - 1) / step + 1;
    const int64_t count = within(all, 1, timeline_plan_columns(ui).most_columns),
                  cursor = state->cursor / step;
    int64_t first = state->start / step;
    if (cursor < first || cursor >= first + count)
        first = cursor - count / 2;
    state->start = within(first, 0, all - count) * step;
    return (struct time_columns){state->start, step, (int)count};
}

int timeline_cursor_column(const struct timeline_state *state)
{
    return (int)within(columns_find(state->chart.columns, state->cursor), 0, state->chart.columns.count - 1);
}

struct time_interval timeline_cursor_interval(const struct timeline_state *state)
{
    return time_overlap(columns_interval(state->chart.columns, timeline_cursor_column(state), 1),
                        state->timeline->extent);
}

struct shown_ranges timeline_ranges(const struct timeline_state *state)
{
    const struct summary *summary = result_summary(state->shown.result);
    const struct filters *filters = &summary->query.filters;
    struct shown_ranges ranges = {.base_is_rest = text_equal(filters->base_time, TIME_REST)};
    struct error error;
    if (filters->time && !time_range_resolve("time", filters->time, summary->subject, &ranges.kept, &error))
        ranges.kept = (struct time_interval){0};
    if (filters->base_time && !ranges.base_is_rest &&
        !time_range_resolve("base_time", filters->base_time, summary->subject, &ranges.base, &error))
        ranges.base = (struct time_interval){0};
    return ranges;
}

static struct target find_target(const struct timeline_state *state)
{
    const struct chart *chart = &state->chart;
    const int column = timeline_cursor_column(state);
    struct time_interval range = timeline_cursor_interval(state);
    const struct time_interval kept = timeline_ranges(state).kept;
    const struct chart_stretch *stretch = chart_stretch_at(chart, column);
    if (state->marking == MARKED)
        return (struct target){TARGET_MARKED, state->mark};
    if (state->marking == MARKING)
        return (struct target){TARGET_MARKED,
                               {range.start < state->mark.start ? range.start : state->mark.start,
                                range.end > state->mark.end ? range.end : state->mark.end}};
    if (time_length(time_overlap(kept, range)) > 0)
        return (struct target){TARGET_KEPT, kept};
    if (chart_find_rise(chart, timeline_cursor_row(state), column, &range))
        return (struct target){TARGET_RISE, range};
    if (stretch && stretch->count < chart->columns.count)
        return (struct target){TARGET_STRETCH,
                               columns_interval(chart->columns, stretch->first, stretch->count)};
    return (struct target){TARGET_COLUMN, range};
}

struct target timeline_target(const struct timeline_state *state)
{
    const struct target target = find_target(state);
    return (struct target){target.kind, time_overlap(target.range, state->timeline->extent)};
}

void timeline_go_to_line(struct ui *ui, size_t line)
{
    struct timeline_state *state = ui->timeline;
    state->line = line;
    state->line_name =
        (struct line_name){timeline_cursor_line(state)->kind, ui_keep(ui, timeline_cursor_line(state)->name)};
}

/* Keeps the cursor in its column of the screen. */
static void zoom(struct ui *ui, bool inwards)
{
    enum { COLUMNS_PER_SAMPLE = 8, FINEST_WITHOUT_PERIOD = 100 };
    struct timeline_state *state = ui->timeline;
    const int64_t step = state->chart.columns.step, period = state->cadence.period;
    const int64_t finest =
        period && !state->cadence.has_intervals ? period / COLUMNS_PER_SAMPLE : FINEST_WITHOUT_PERIOD;
    const int64_t wanted = chart_round_step(inwards ? step / 2 : step < INT64_MAX / 2 ? step * 2 : step);
    if (!inwards && !state->step) {
        ui_say(ui, "This is the whole recording.");
    } else if (inwards && (step <= finest || wanted >= step || wanted < state->timeline->resolution)) {
        ui_say(ui, "The recording shows nothing finer than this.");
    } else {
        state->start = (state->cursor / wanted - timeline_cursor_column(state)) * wanted;
        state->step = wanted;
    }
}

static void move_by(struct timeline_state *state, int count)
{
    const struct time_columns columns = state->chart.columns;
    const int column = timeline_cursor_column(state) + count;
    state->cursor = columns_interval(columns, column, 1).start + columns.step / 2;
    if (column < 0 || column >= columns.count)
        state->start += (column < 0 ? column : column - columns.count + 1) * columns.step;
}

/* Among single samples this is the next of them. While marking it stops short, so that the range ends there.
 */
static void move_to_change(struct timeline_state *state, int direction)
{
    const struct chart *chart = &state->chart;
    if (chart->measure == CHART_SAMPLES) {
        const struct time_interval here = timeline_cursor_interval(state);
        const struct lane_run lanes = timeline_cursor_line(state)->lanes;
        const int64_t time = direction > 0 ? timeline_next(state->timeline, here.end, lanes)
                                           : timeline_previous(state->timeline, here.start, lanes);
        state->cursor = time < 0 ? state->cursor : time;
        return;
    }
    const int from = timeline_cursor_column(state), ahead = direction > 0 && state->marking == MARKING;
    int column = from + direction;
    while (column > 0 && column < chart->columns.count - 1 &&
           !chart_changes_at(chart, timeline_cursor_row(state), column + ahead))
        column += direction;
    move_by(state, column - from);
}

bool timeline_move(struct ui *ui, enum action action)
{
    struct timeline_state *state = ui->timeline;
    struct list lines = {.count = state->lines.count, .cursor = state->line, .height = state->list.height};
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        move_by(state, action == ACTION_LEFT ? -1 : 1);
    else if (action == ACTION_SCROLL_LEFT || action == ACTION_SCROLL_RIGHT)
        move_by(state, action == ACTION_SCROLL_LEFT ? -SIDEWAYS_COLUMNS : SIDEWAYS_COLUMNS);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        state->cursor = action == ACTION_FIRST ? 0 : state->timeline->extent.end - 1;
    else if (action == ACTION_NEXT_HOT || action == ACTION_PREVIOUS_HOT)
        move_to_change(state, action == ACTION_NEXT_HOT ? 1 : -1);
    else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        zoom(ui, action == ACTION_ZOOM_IN);
    else if (list_move(&lines, action))
        timeline_go_to_line(ui, lines.cursor);
    else
        return false;
    return true;
}
