/* The time axis: round ticks, the cursor and the ranges. */
#include "ui/widgets/widgets.h"
#include "view.h"

enum { LABEL_GAP = 3 };

/* Returns the shortest of 1, 2, 5, 10... nanoseconds whose labels leave room between them. */
static int64_t tick_interval(struct time_columns columns)
{
    static const int64_t factors[] = {1, 2, 5};
    const int64_t end = columns_interval(columns, 0, columns.count).end;
    struct buffer label = {0};
    int64_t interval = 1;
    for (int64_t power = 1, i = 0; power <= INT64_MAX / 100; power *= ++i % 3 ? 1 : 10) {
        interval = factors[i % 3] * power;
        size_t widest = strlen("500ms");
        for (int64_t tick = end / interval; tick >= 0 && tick >= end / interval - 1; tick--) {
            buffer_cut(&label, 0);
            time_write(&label, tick * interval);
            widest = label.length > widest ? label.length : widest;
        }
        if (interval / columns.step >= (int64_t)widest + LABEL_GAP)
            break;
    }
    buffer_free(&label);
    return interval;
}

static bool overlaps(struct time_interval a, struct time_interval b)
{
    return time_length(time_overlap(a, b)) > 0;
}

struct stroke {
    enum style style;
    uint32_t character;
};

/* Returns how the axis is drawn over a time: by the range that has it, or else as `plain`. */
static struct stroke stroke_over(struct time_interval time, const struct shown_ranges *ranges,
                                 struct target target, uint32_t plain)
{
    if (target.kind == TARGET_MARKED && overlaps(time, target.range))
        return (struct stroke){STYLE_WARNING, U'═'};
    if (overlaps(time, ranges->kept))
        return (struct stroke){STYLE_TITLE, U'━'};
    if (ranges->base_is_rest || overlaps(time, ranges->base))
        return (struct stroke){STYLE_SHRUNK, U'┅'};
    const bool is_offered = target.kind == TARGET_RISE || target.kind == TARGET_STRETCH;
    return (struct stroke){is_offered && overlaps(time, target.range) ? STYLE_WARNING : STYLE_DIM, plain};
}

static struct pen pen_at_bars(const struct timeline_plan *plan, struct area line, const char *caption)
{
    struct area margin = area_take_left(&line, plan->bars_left - 1);
    struct pen pen = area_pen(margin, 0);
    if (pen_measure(&pen, caption) < pen_room(&pen))
        pen_format(&pen, STYLE_DIM, " %s", caption);
    area_take_left(&line, 1);
    return area_pen(line, 0);
}

/* The whole recording in one line, with brackets around the part that the bars show. */
static void draw_overview(const struct timeline_state *state, const struct timeline_plan *plan,
                          struct area line)
{
    const struct time_columns columns = state->chart.columns;
    const struct time_interval shown = columns_interval(columns, 0, columns.count),
                               extent = state->timeline->extent;
    const struct shown_ranges ranges = timeline_ranges(state);
    const struct target target = timeline_target(state);
    struct pen pen = pen_at_bars(plan, line, "whole span");
    const size_t count = (size_t)columns.count;
    bool has_opened = false, has_closed = false;
    for (size_t i = 0; i < count; i++) {
        const struct time_interval time = time_bucket(extent, i, count);
        struct stroke stroke = stroke_over(time, &ranges, target, overlaps(time, shown) ? U'─' : U'·');
        if (!has_opened && (time.end > shown.start || i + 2 >= count)) {
            stroke = (struct stroke){STYLE_STRONG, '['};
            has_opened = true;
        } else if (has_opened && !has_closed && (time.end >= shown.end || i + 1 == count)) {
            stroke = (struct stroke){STYLE_STRONG, ']'};
            has_closed = true;
        }
        pen_put(&pen, stroke.style, stroke.character);
    }
    pen_format(&pen, STYLE_DIM, " %s", unit_for_people(extent.end, unit_parse("ns")).text);
}

void timeline_draw_axis(const struct ui *ui, const struct timeline_plan *plan, struct area *area)
{
    const struct timeline_state *state = ui->timeline;
    const struct time_columns columns = state->chart.columns;
    if (plan->overview)
        draw_overview(state, plan, area_take_top(area, 1));
    struct pen labels = pen_at_bars(plan, area_take_top(area, plan->axis > 1), "");
    struct pen ruler = pen_at_bars(plan, area_take_top(area, plan->axis > 0), "");
    const struct shown_ranges ranges = timeline_ranges(state);
    const struct target target = timeline_target(state);
    const int64_t interval = tick_interval(columns);
    struct buffer label = {0};
    for (int column = 0; column < columns.count; column++) {
        const struct time_interval time = columns_interval(columns, column, 1);
        const int64_t tick = (time.end - 1) / interval * interval;
        struct stroke stroke = stroke_over(time, &ranges, target, tick >= time.start ? U'┴' : U'─');
        if (column == timeline_cursor_column(state))
            stroke = (struct stroke){STYLE_STRONG, U'▼'};
        pen_put(&ruler, stroke.style, stroke.character);
        if (tick < time.start)
            continue;
        buffer_cut(&label, 0);
        time_write(&label, tick);
        pen_repeat(&labels, STYLE_PLAIN, ' ', labels.start + column - labels.column);
        if ((int)label.length <= pen_room(&labels))
            pen_write(&labels, STYLE_DIM, label.bytes);
    }
    buffer_free(&label);
}
