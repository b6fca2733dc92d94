/* --timeline: the values bucket by bucket, and lane by lane. */
#include "ptui/analysis/timeline/timeline.h"

#include <inttypes.h>

#include "ptui/base/text.h"
#include "writers.h"

enum { USUAL_BUCKETS = 40, MOST_BUCKETS = 100000, USUAL_LANES = 24, BAR_WIDTH = 24 };

/* Lanes are worked out some at a time, so that many of them with many buckets take little memory. */
enum { CELLS_AT_ONCE = 1 << 20 };

/* A lane or a group. */
struct row {
    const char *name;
    struct lane_run lanes;
    int64_t total;
};

struct chart {
    const struct report *report;
    struct timeline *timeline;
    struct time_interval window;
    size_t width;
    VEC(struct row) rows; /* busiest first */
    struct json json;
    uint64_t peak; /* of the rows' buckets */
};

static int64_t *buckets_of(const struct chart *chart, size_t width, const struct row *rows, size_t count)
{
    struct lane_run *runs = memory_resize(NULL, count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = rows[i].lanes;
    int64_t *buckets =
        timeline_buckets(chart->timeline, &(struct bucket_request){chart->window, width, runs, count});
    free(runs);
    return buckets;
}

static int64_t *whole_buckets(const struct chart *chart)
{
    return buckets_of(chart, chart->width, &(struct row){.lanes = timeline_all_lanes(chart->timeline)}, 1);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    (void)context;
    const struct row *a = first, *b = second;
    const int order = ORDER(magnitude(b->total), magnitude(a->total));
    return order ? order : ORDER(a->lanes.first, b->lanes.first);
}

/* The rows are those that have something in the window. */
static void choose_rows(struct chart *chart, bool folds)
{
    const struct timeline *timeline = chart->timeline;
    chart->rows.count = 0;
    for (size_t i = 0; folds && i < timeline->groups.count; i++)
        vec_push(&chart->rows, (struct row){timeline->groups.items[i].name, timeline->groups.items[i].lanes});
    for (uint32_t i = 0; !folds && i < timeline->lanes.count; i++)
        vec_push(&chart->rows, (struct row){timeline->lanes.items[i].name, {i, 1}});
    int64_t *totals = buckets_of(chart, 1, chart->rows.items, chart->rows.count);
    size_t kept = 0;
    for (size_t i = 0; i < chart->rows.count; i++) {
        chart->rows.items[i].total = totals[i];
        if (totals[i])
            chart->rows.items[kept++] = chart->rows.items[i];
    }
    chart->rows.count = kept;
    vec_sort(&chart->rows, compare_rows, NULL);
    free(totals);
}

static void visit_rows(struct chart *chart,
                       void (*visit)(struct chart *chart, const struct row *row, const int64_t *buckets))
{
    const size_t step = CELLS_AT_ONCE / chart->width;
    for (size_t first = 0; first < chart->rows.count; first += step) {
        const size_t count = chart->rows.count - first < step ? chart->rows.count - first : step;
        int64_t *buckets = buckets_of(chart, chart->width, chart->rows.items + first, count);
        for (size_t i = 0; i < count; i++)
            visit(chart, &chart->rows.items[first + i], buckets + i * chart->width);
        free(buckets);
    }
}

static bool chart_open(struct chart *chart, const struct report *report, struct error *error)
{
    const struct summary *summary = result_summary(report->result);
    const char *argument = report->options.argument;
    int64_t width = USUAL_BUCKETS;
    if (argument && *argument && (!text_to_integer(argument, &width) || width < 1 || width > MOST_BUCKETS))
        return error_usage(error, "--timeline=%s: give a number of buckets from 1 to %d", argument,
                           MOST_BUCKETS);
    if (!times_check(summary->subject, summary->metric, error))
        return false;
    if (summary->comparing)
        return error_usage(error, "--timeline shows one recording, not a comparison: leave out the base");
    if (summary->query.mean)
        return error_usage(error, "--timeline adds values up, which means cannot be: leave out --mean");
    *chart =
        (struct chart){report, timeline_build(report->result, NULL, error), summary->range, (size_t)width};
    if (chart->timeline)
        choose_rows(chart, false);
    return chart->timeline != NULL;
}

static void chart_close(struct chart *chart)
{
    vec_free(&chart->rows);
    timeline_free(chart->timeline);
}

/* That of the whole is from the first sample to the last. */
static int64_t span_of(const struct chart *chart)
{
    return time_length(chart->window) - (chart->window.end == chart->timeline->extent.end);
}

static void write_json_buckets(struct chart *chart, const int64_t *buckets)
{
    json_begin_array(&chart->json, "buckets");
    for (size_t i = 0; i < chart->width; i++)
        json_value(&chart->json, chart->report, NULL, buckets[i]);
    json_end_array(&chart->json);
}

static void write_json_lane(struct chart *chart, const struct row *row, const int64_t *buckets)
{
    json_begin_object(&chart->json, NULL);
    json_text(&chart->json, "name", row->name);
    json_value(&chart->json, chart->report, "total", row->total);
    write_json_buckets(chart, buckets);
    json_end_object(&chart->json);
}

static void write_json_marks(struct chart *chart)
{
    struct json *json = &chart->json;
    json_begin_array(json, "marks");
    for (size_t i = 0; i < chart->timeline->marks.count; i++) {
        const struct timeline_mark *mark = &chart->timeline->marks.items[i];
        if (mark->interval.end < chart->window.start || mark->interval.start >= chart->window.end)
            continue;
        json_begin_object(json, NULL);
        json_text(json, "name", mark->name);
        json_integer(json, "start_nanos", mark->interval.start);
        json_integer(json, "end_nanos", mark->interval.end);
        json_end_object(json);
    }
    json_end_array(json);
}

bool timeline_as_json(const struct report *report, struct error *error)
{
    struct chart chart;
    if (!chart_open(&chart, report, error))
        return false;
    chart.json = json_begin_report(report);
    json_integer(&chart.json, "start_nanos", chart.window.start);
    json_integer(&chart.json, "span_nanos", span_of(&chart));
    int64_t *buckets = whole_buckets(&chart);
    write_json_buckets(&chart, buckets);
    free(buckets);
    json_begin_array(&chart.json, "lanes");
    visit_rows(&chart, write_json_lane);
    json_end_array(&chart.json);
    write_json_marks(&chart);
    json_end_document(&chart.json);
    chart_close(&chart);
    return true;
}

/* Never per operation, as those of a bucket are not known. */
static struct numeral amount(const struct report *report, int64_t value)
{
    const struct summary *summary = result_summary(report->result);
    return summary->ops ? unit_for_scripts(result_divided(report->result, value), summary->unit, NULL)
                        : text_amount(report, value);
}

/* Returns how many of `steps` a value fills. Anything at all fills one. */
static uint64_t steps_of(int64_t value, uint64_t peak, uint64_t steps)
{
    const uint64_t filled =
        value ? (uint64_t)((double)magnitude(value) / (double)peak * (double)steps + 0.5) : 0;
    return value && !filled ? 1 : filled;
}

static uint64_t peak_of(const int64_t *buckets, size_t count, uint64_t peak)
{
    for (size_t i = 0; i < count; i++)
        peak = magnitude(buckets[i]) > peak ? magnitude(buckets[i]) : peak;
    return peak;
}

/* Times get the digits that tell buckets apart, and a form that --time reads. */
static void write_start(const struct chart *chart, int64_t time)
{
    const int64_t length = time_length(chart->window) / (int64_t)chart->width;
    int decimals = 9;
    for (int64_t step = 100; decimals > 0 && step <= length; step *= 10)
        decimals--;
    const bool in_seconds = chart->window.end > 1000000000;
    decimals = in_seconds ? decimals : decimals > 3 ? decimals - 3 : 0;
    fprintf(chart->report->out, "%*.*f%s", in_seconds ? 9 : 8, decimals,
            (double)time / (in_seconds ? 1e9 : 1e6), in_seconds ? "s" : "ms");
}

static void write_bucket(const struct chart *chart, size_t index, int64_t value, uint64_t peak)
{
    const struct report *report = chart->report;
    const struct time_interval bucket = time_bucket(chart->window, index, chart->width);
    write_start(chart, bucket.start);
    fprintf(report->out, " %10s%s", amount(report, value).text, value ? "  " : "\n");
    if (!value)
        return;
    for (uint64_t i = 0, filled = steps_of(value, peak, BAR_WIDTH); i < BAR_WIDTH; i++)
        fputs(i >= filled ? " " : report->options.ascii ? "#" : "█", report->out);
    const struct timeline_top top =
        timeline_top(chart->timeline, bucket, timeline_all_lanes(chart->timeline));
    fprintf(report->out, " %3.0f%%", 100 * share_of(top.nodes[0].flat, value));
    text_line(report->out, " ", result_node(report->result, top.nodes[0].node)->label);
}

static void write_buckets(const struct chart *chart)
{
    FILE *out = chart->report->out;
    const struct unit nanoseconds = unit_parse("ns");
    fprintf(out, "Timeline: %zu bucket%s of %s, timed from the first sample\n", chart->width,
            text_plural(chart->width),
            fraction_for_scripts((double)span_of(chart) / (double)chart->width, nanoseconds, NULL).text);
    if (result_summary(chart->report->result)->subject->times.lacks_gaps)
        fputs("The file gives only the samples' order, so they stand end to end, without gaps\n", out);
    fprintf(out, "%10s %10s  %*s %s\n", "from", "value", BAR_WIDTH, "", "most of it in");
    int64_t *buckets = whole_buckets(chart);
    const uint64_t peak = peak_of(buckets, chart->width, 0);
    for (size_t i = 0; i < chart->width; i++)
        write_bucket(chart, i, buckets[i], peak);
    free(buckets);
}

static void measure_lane(struct chart *chart, const struct row *row, const int64_t *buckets)
{
    (void)row;
    chart->peak = peak_of(buckets, chart->width, chart->peak);
}

static void write_lane(struct chart *chart, const struct row *row, const int64_t *buckets)
{
    static const char *const heights[][9] = {{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
                                             {" ", ".", ":", "-", "=", "+", "*", "%", "#"}};
    const struct report *report = chart->report;
    fprintf(report->out, "%10s |", amount(report, row->total).text);
    for (size_t i = 0; i < chart->width; i++)
        fputs(heights[report->options.ascii][steps_of(buckets[i], chart->peak, COUNT_OF(*heights) - 1)],
              report->out);
    struct buffer name = {0};
    buffer_add(&name, row->name);
    if (row->lanes.count > 1)
        buffer_format(&name, " x%" PRIu32, row->lanes.count);
    text_line(report->out, "| ", buffer_text(&name));
    buffer_free(&name);
}

static void write_lanes(struct chart *chart)
{
    const struct report *report = chart->report;
    const size_t limit = report_trim(report, USUAL_LANES).node_count;
    const bool folds = limit && chart->rows.count > limit;
    if (folds)
        choose_rows(chart, true);
    const size_t left_out = folds && chart->rows.count > limit ? chart->rows.count - limit : 0;
    chart->rows.count -= left_out;
    visit_rows(chart, measure_lane);
    fputs("\nBy ", report->out);
    utf8_print(report->out, chart->timeline->lane_noun);
    fprintf(report->out, ", a column for each bucket. A full one is %s\n",
            amount(report, (int64_t)chart->peak).text);
    visit_rows(chart, write_lane);
    if (left_out)
        fprintf(report->out, "and %zu more. ", left_out);
    if (folds)
        fputs("Like lanes are added up: --trim=false shows each one\n", report->out);
}

bool timeline_as_text(const struct report *report, struct error *error)
{
    struct chart chart;
    if (!chart_open(&chart, report, error))
        return false;
    text_header(report);
    write_buckets(&chart);
    if (chart.timeline->lane_noun && chart.rows.count)
        write_lanes(&chart);
    chart_close(&chart);
    return true;
}
