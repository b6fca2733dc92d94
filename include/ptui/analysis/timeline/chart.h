/* A timeline as bars: their heights, the scale of each row, and the stretches that stand out.
 *
 * A sample counts over the time that it stands for, not at the instant when it was taken. Else a steady
 * program would get stripes, from columns that hold now one sample and now two. */
#ifndef PTUI_ANALYSIS_TIMELINE_CHART_H
#define PTUI_ANALYSIS_TIMELINE_CHART_H

#include "ptui/analysis/timeline/timeline.h"

/* Returns the time that both have, whose length is not positive if there is none. */
static inline struct time_interval time_overlap(struct time_interval a, struct time_interval b)
{
    return (struct time_interval){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

/* Equal columns of time. The last may reach past the recording's end. */
struct time_columns {
    int64_t start, step;
    int count;
};

/* Returns the shortest round length of a column that is at least `least`. */
int64_t chart_round_step(int64_t least);

static inline struct time_interval columns_interval(struct time_columns columns, int first, int count)
{
    return (struct time_interval){columns.start + first * columns.step,
                                  columns.start + (first + count) * columns.step};
}

/* Returns -1 for a time before the columns, and their count for one after them. */
static inline int columns_find(struct time_columns columns, int64_t time)
{
    const int64_t column = time < columns.start ? -1 : (time - columns.start) / columns.step;
    return column < columns.count ? (int)column : columns.count;
}

/* How a timeline was sampled. */
struct cadence {
    int64_t period;     /* the usual time between a lane's samples; 0 if there is none */
    bool has_intervals; /* some values are waits, captures or joined samples */
};

/* Reads every value, so it is work for a job. */
struct cadence timeline_cadence(const struct timeline *timeline);

/* What a height is. */
enum chart_measure {
    CHART_BUSY,    /* time for each unit of time: the cores kept busy, or the threads that wait */
    CHART_RATE,    /* the metric for each second */
    CHART_LEVEL,   /* the metric itself, such as the memory in use */
    CHART_SAMPLES, /* the value of the samples taken in a column that is shorter than their period */
};

struct chart_row {
    double *heights, *parts; /* by column. A part is the height of the chosen samples alone. */
    double scale;            /* the round height of a full bar */
};

/* Columns in which one node is on top. */
struct chart_stretch {
    int first, count;
    uint32_t node;
};

enum { CHART_MARK_ROWS = 3 };

struct chart_marks {
    const char *name; /* NULL for all those that have no row of their own */
    double *shares;   /* by column, of its time */
};

struct chart {
    struct time_columns columns;
    enum chart_measure measure;
    VEC(struct chart_row) rows;
    double part_scale; /* for the first row's parts alone */
    VEC(struct chart_stretch) stretches;
    VEC(struct chart_marks) marks;
};

struct chart_request {
    struct time_columns columns;
    struct cadence cadence;
    const struct lane_run *rows; /* the first has all lanes, and a group comes before its own */
    size_t row_count;
    const bool *samples; /* those that make the parts, or NULL */
};

/* The chart is incomplete if the task was cancelled. It points into the timeline. */
struct chart chart_build(const struct timeline *timeline, const struct chart_request *request,
                         const struct task *task);

/* Leaves the chart zeroed. */
void chart_free(struct chart *chart);

/* Writes a height without its unit of time: 2.5, 300M, 4.5 MiB. */
struct numeral chart_height_for_people(const struct timeline *timeline, const struct chart *chart,
                                       double height);

/* Returns the row's highest column, the first of those that are much alike. */
int chart_peak(const struct chart *chart, size_t row);

/* Finds the columns around `column` that stand well above the row's usual height. False if it does not. */
bool chart_find_rise(const struct chart *chart, size_t row, int column, struct time_interval *rise);

/* Returns the stretch that holds the column, or NULL. */
const struct chart_stretch *chart_stretch_at(const struct chart *chart, int column);

/* Whether a stretch starts or ends, or the row's height jumps, between `column` and the one before it. */
bool chart_changes_at(const struct chart *chart, size_t row, int column);

#endif
