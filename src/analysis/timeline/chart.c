#include "ptui/analysis/timeline/chart.h"

#include <math.h>
#include <stdio.h>

#include "store.h"

enum { MOST_GAPS = 4096, SHORTEST_STRETCH = 4, MANY_ENTRIES = 20 };

#define SECOND 1e9

/* A bar may be this much higher than its scale, so that jitter does not double the scale of a busy thread. */
#define SCALE_SLACK 1.1

int64_t chart_round_step(int64_t least)
{
    static const int64_t steps[] = {10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90};
    for (int64_t power = 1; power <= INT64_MAX / 1000; power *= 10)
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            if (steps[i] * power >= least)
                return steps[i] * power;
    return least;
}

static int compare_doubles(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(*(const double *)a, *(const double *)b);
}

static double median_of(const double *values, size_t count)
{
    if (!count)
        return 0;
    double *sorted = memcpy(memory_resize(NULL, count, sizeof *sorted), values, count * sizeof *sorted);
    qsort_r(sorted, count, sizeof *sorted, compare_doubles, NULL);
    const double median = sorted[count / 2];
    free(sorted);
    return median;
}

/* Returns the nanoseconds in one unit of the metric; 0 if it is no time. */
static double nanos_per_value(const struct timeline *timeline)
{
    const struct unit unit = result_summary(timeline->result)->unit;
    return unit.family == UNIT_TIME ? unit.size / unit_parse("ns").size : 0;
}

static bool is_instant(const struct timed_value *timed)
{
    return time_length(timed->interval) == 1;
}

struct cadence timeline_cadence(const struct timeline *timeline)
{
    const struct timeline_store *store = timeline->store;
    const double nanos = nanos_per_value(timeline);
    const size_t stride = store->values.count / MOST_GAPS + 1;
    struct cadence cadence = {.has_intervals = result_summary(timeline->result)->subject->times.is_coarse};
    int64_t *ends = memory_zeroed(timeline->lanes.count, sizeof *ends); /* of each lane's latest sample */
    VEC(double) gaps = {0};
    for (size_t at = 0, seen = 0; at < store->values.count; at++) {
        const struct timed_value *timed = &store->values.items[at];
        cadence.has_intervals |= !is_instant(timed);
        if (!is_instant(timed))
            continue;
        const int64_t gap = ends[timed->lane] ? timed->interval.end - ends[timed->lane] : 0;
        ends[timed->lane] = timed->interval.end;
        if ((nanos > 0 || gap > 0) && seen++ % stride == 0)
            vec_push(&gaps, nanos > 0 ? (double)magnitude(timed->value) * nanos : (double)gap);
    }
    cadence.period = (int64_t)fmin(median_of(gaps.items, gaps.count), (double)timeline->extent.end);
    vec_free(&gaps);
    free(ends);
    return cadence;
}

static enum chart_measure measure_of(const struct timeline *timeline, const struct chart_request *request)
{
    const struct summary *summary = result_summary(timeline->result);
    const struct cadence cadence = request->cadence;
    if (!cadence.has_intervals && (!cadence.period || request->columns.step < cadence.period))
        return CHART_SAMPLES;
    if (metric_is_level(summary->subject, summary->metric, summary->meaning))
        return CHART_LEVEL;
    return summary->unit.family == UNIT_TIME ? CHART_BUSY : CHART_RATE;
}

struct filler {
    struct chart *chart;
    const bool *samples;
    const uint32_t *row_of; /* by lane: the innermost that has it */
    double nanos_per_value, period;
    double end;       /* of the recording, in nanoseconds from the first column as all times here are */
    double mean_span; /* the time over which values are means; or 0 */
};

/* Returns how long the value counts for. */
static double length_of(const struct filler *filler, const struct timed_value *timed)
{
    if (!is_instant(timed) || filler->chart->measure == CHART_SAMPLES)
        return (double)time_length(timed->interval);
    if (filler->nanos_per_value > 0)
        return (double)magnitude(timed->value) * filler->nanos_per_value;
    return filler->period > 0 ? filler->period : (double)filler->chart->columns.step;
}

static void add_value(const struct filler *filler, const struct timed_value *timed)
{
    const struct chart *chart = filler->chart;
    const double step = (double)chart->columns.step, length = length_of(filler, timed);
    const double start = (double)(timed->interval.start - chart->columns.start);
    const double end = start + length < filler->end ? start + length : filler->end;
    if (end <= 0 || start >= step * chart->columns.count)
        return;
    const struct chart_row *row = &chart->rows.items[filler->row_of[timed->lane]];
    const double density =
        (double)magnitude(timed->value) * (filler->mean_span > 0           ? filler->mean_span / length
                                           : chart->measure == CHART_LEVEL ? 1
                                                                           : 1 / length);
    const bool is_part = filler->samples && filler->samples[timed->sample];
    double from = start > 0 ? start : 0;
    for (int column = (int)(from / step); column < chart->columns.count && from < end; column++) {
        const double edge = step * (column + 1), to = end < edge ? end : edge;
        row->heights[column] += density * (to - from);
        row->parts[column] += is_part ? density * (to - from) : 0;
        from = to;
    }
}

/* Turns each column's sum into a height. The last column is judged by the part that was recorded. */
static void divide_by_time(const struct filler *filler)
{
    const struct chart *chart = filler->chart;
    const double step = (double)chart->columns.step;
    const double factor = chart->measure == CHART_BUSY   ? filler->nanos_per_value
                          : chart->measure == CHART_RATE ? SECOND
                                                         : 1;
    for (int column = 0; column < chart->columns.count && chart->measure != CHART_SAMPLES; column++) {
        const double length = fmax(1, fmin(step, filler->end - step * column));
        for (size_t row = 0; row < chart->rows.count; row++) {
            chart->rows.items[row].heights[column] *= factor / length;
            chart->rows.items[row].parts[column] *= factor / length;
        }
    }
}

static void fill_rows(struct chart *chart, const struct timeline *timeline,
                      const struct chart_request *request, const struct task *task)
{
    const size_t width = (size_t)chart->columns.count;
    uint32_t *row_of = memory_zeroed(timeline->lanes.count + 1, sizeof *row_of);
    uint32_t *parents = memory_zeroed(request->row_count, sizeof *parents);
    for (uint32_t row = 0; row < request->row_count; row++) {
        const struct lane_run run = request->rows[row];
        vec_push(&chart->rows, (struct chart_row){memory_zeroed(width, sizeof(double)),
                                                  memory_zeroed(width, sizeof(double))});
        parents[row] = row_of[run.first];
        for (uint32_t lane = run.first; lane < run.first + run.count; lane++)
            row_of[lane] = row;
    }
    const struct filler filler = {chart,
                                  request->samples,
                                  row_of,
                                  nanos_per_value(timeline),
                                  (double)request->cadence.period,
                                  (double)(timeline->extent.end - chart->columns.start),
                                  profile_metric_words(result_summary(timeline->result)->subject,
                                                       result_summary(timeline->result)->metric)
                                          .is_mean
                                      ? (double)time_length(timeline->extent)
                                      : 0};
    for (size_t at = 0; at < timeline->store->values.count; at++) {
        if (at % TIMELINE_BLOCK_SIZE == 0 && task_cancelled(task))
            break;
        add_value(&filler, &timeline->store->values.items[at]);
    }
    for (size_t row = chart->rows.count; row-- > 1;)
        for (size_t column = 0; column < width; column++) {
            chart->rows.items[parents[row]].heights[column] += chart->rows.items[row].heights[column];
            chart->rows.items[parents[row]].parts[column] += chart->rows.items[row].parts[column];
        }
    divide_by_time(&filler);
    free(parents);
    free(row_of);
}

static double highest(const struct chart *chart, const double *heights)
{
    double most = 0;
    for (int column = 0; column < chart->columns.count; column++)
        most = fmax(most, heights[column]);
    return most;
}

/* Sizes are round in powers of two. */
static double round_scale(double height, bool is_binary)
{
    static const double scales[] = {1, 2, 3, 4, 5, 6, 8, 10};
    const double least = height / SCALE_SLACK;
    if (least <= 0)
        return 0;
    if (is_binary)
        return exp2(ceil(log2(least)));
    const double power = pow(10, floor(log10(least)));
    size_t i = 0;
    while (i + 1 < COUNT_OF(scales) && scales[i] * power < least)
        i++;
    return scales[i] * power;
}

/* Single lanes share a scale, so that they can be compared. A row of several has that too unless it needs
 * more. */
static void choose_scales(struct chart *chart, const struct timeline *timeline,
                          const struct chart_request *request)
{
    const bool is_binary = result_summary(timeline->result)->unit.family == UNIT_MEMORY;
    double shared = 0;
    for (size_t row = 0; row < chart->rows.count; row++) {
        struct chart_row *own = &chart->rows.items[row];
        own->scale = round_scale(highest(chart, own->heights), is_binary);
        shared = request->rows[row].count == 1 ? fmax(shared, own->scale) : shared;
    }
    /* Where groups hide the busy lanes, the idle must not look as busy as they. */
    double least = shared;
    for (size_t row = 0; row < chart->rows.count; row++)
        least = fmax(least, chart->rows.items[row].scale / fmax(1, request->rows[row].count));
    for (size_t row = 0; row < chart->rows.count; row++) {
        struct chart_row *own = &chart->rows.items[row];
        own->scale = fmax(own->scale, round_scale(least, is_binary));
    }
    chart->part_scale = round_scale(highest(chart, chart->rows.items[0].parts), is_binary);
}

static void find_stretches(struct chart *chart, const struct timeline *timeline, int64_t period,
                           const struct task *task)
{
    const int count = chart->columns.count;
    uint32_t *tops = memory_indexes((size_t)count);
    for (int column = 0, sampled = 0; column < count; column++) {
        const struct timeline_top top =
            task_cancelled(task) ? (struct timeline_top){0}
                                 : timeline_top(timeline, columns_interval(chart->columns, column, 1),
                                                timeline_all_lanes(timeline));
        /* Between two samples, the earlier still holds. */
        sampled = top.count ? column : sampled;
        const bool holds = column && (chart->rows.items[0].heights[column] > 0 ||
                                      (column - sampled - 1) * chart->columns.step < period);
        const bool leads =
            2 * magnitude(top.nodes[0].flat) > magnitude(top.total) || top.entries >= MANY_ENTRIES;
        tops[column] = top.count ? (leads ? top.nodes[0].node : NONE) : holds ? tops[column - 1] : NONE;
    }
    for (int first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && tops[end] == tops[first];)
            end++;
        if (tops[first] != NONE && end - first >= SHORTEST_STRETCH)
            vec_push(&chart->stretches, (struct chart_stretch){first, end - first, tops[first]});
    }
    free(tops);
}

/* The names that take most time have rows of their own. */
static void add_mark_rows(struct chart *chart, const struct timeline *timeline)
{
    enum { MOST_NAMES = 32 };
    struct {
        const char *name;
        double length;
    } kinds[MOST_NAMES] = {{0}};
    size_t count = 0;
    for (size_t i = 0; i < timeline->marks.count; i++) {
        size_t kind = 0;
        while (kind < count && kinds[kind].name != timeline->marks.items[i].name)
            kind++;
        if (kind == MOST_NAMES)
            continue;
        count += kind == count;
        kinds[kind].name = timeline->marks.items[i].name;
        kinds[kind].length += 1 + (double)time_length(timeline->marks.items[i].interval);
    }
    for (size_t row = 0; row < count && row < CHART_MARK_ROWS; row++) {
        size_t longest = 0;
        for (size_t kind = 1; kind < count; kind++)
            longest = kinds[kind].length > kinds[longest].length ? kind : longest;
        const bool is_for_rest = row + 1 == CHART_MARK_ROWS && count > CHART_MARK_ROWS;
        vec_push(&chart->marks,
                 (struct chart_marks){is_for_rest ? NULL : kinds[longest].name,
                                      memory_zeroed((size_t)chart->columns.count, sizeof(double))});
        kinds[longest].length = 0;
    }
}

static double *shares_of_marks(const struct chart *chart, const char *name)
{
    size_t row = 0;
    while (row + 1 < chart->marks.count && chart->marks.items[row].name != name)
        row++;
    return chart->marks.items[row].shares;
}

static void add_marks(struct chart *chart, const struct timeline *timeline)
{
    const struct time_columns columns = chart->columns;
    add_mark_rows(chart, timeline);
    for (size_t i = 0; chart->marks.count && i < timeline->marks.count; i++) {
        const struct time_interval mark = timeline->marks.items[i].interval;
        double *shares = shares_of_marks(chart, timeline->marks.items[i].name);
        const int first = columns_find(columns, mark.start);
        for (int column = first > 0 ? first : 0; column < columns.count; column++) {
            const int64_t length = time_length(time_overlap(mark, columns_interval(columns, column, 1)));
            if (length <= 0)
                break;
            shares[column] += (double)length / (double)columns.step;
        }
    }
}

struct chart chart_build(const struct timeline *timeline, const struct chart_request *request,
                         const struct task *task)
{
    struct chart chart = {request->columns, measure_of(timeline, request)};
    fill_rows(&chart, timeline, request, task);
    if (chart.rows.count) {
        choose_scales(&chart, timeline, request);
        find_stretches(&chart, timeline, request->cadence.period, task);
    }
    add_marks(&chart, timeline);
    return chart;
}

void chart_free(struct chart *chart)
{
    for (size_t i = 0; i < chart->rows.count; i++) {
        free(chart->rows.items[i].heights);
        free(chart->rows.items[i].parts);
    }
    for (size_t i = 0; i < chart->marks.count; i++)
        free(chart->marks.items[i].shares);
    vec_free(&chart->rows);
    vec_free(&chart->stretches);
    vec_free(&chart->marks);
    *chart = (struct chart){0};
}

struct numeral chart_height_for_people(const struct timeline *timeline, const struct chart *chart,
                                       double height)
{
    if (chart->measure != CHART_BUSY)
        return fraction_for_people(height, result_summary(timeline->result)->unit);
    struct numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, height >= 99.5 ? "%.0f" : "%.2g", height);
    return numeral;
}

int chart_peak(const struct chart *chart, size_t row)
{
    const double *heights = chart->rows.items[row].heights;
    const double most = highest(chart, heights);
    int column = 0;
    while (heights[column] * SCALE_SLACK < most)
        column++;
    return column;
}

bool chart_find_rise(const struct chart *chart, size_t row, int column, struct time_interval *rise)
{
    const double *heights = chart->rows.items[row].heights;
    const double usual = median_of(heights, (size_t)chart->columns.count);
    const double least = fmax(usual * 1.5, usual + highest(chart, heights) / 5);
    if (chart->measure == CHART_SAMPLES || heights[column] <= least)
        return false;
    int first = column, end = column + 1;
    while (first > 0 && heights[first - 1] > least)
        first--;
    while (end < chart->columns.count && heights[end] > least)
        end++;
    *rise = columns_interval(chart->columns, first, end - first);
    return true;
}

const struct chart_stretch *chart_stretch_at(const struct chart *chart, int column)
{
    for (size_t i = 0; i < chart->stretches.count; i++) {
        const struct chart_stretch *stretch = &chart->stretches.items[i];
        if (column >= stretch->first && column < stretch->first + stretch->count)
            return stretch;
    }
    return NULL;
}

bool chart_changes_at(const struct chart *chart, size_t row, int column)
{
    const double *heights = chart->rows.items[row].heights;
    return chart_stretch_at(chart, column) != chart_stretch_at(chart, column - 1) ||
           fabs(heights[column] - heights[column - 1]) > highest(chart, heights) / 3;
}
