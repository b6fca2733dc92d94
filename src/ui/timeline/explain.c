/* What is under the timeline's cursor, in plain words. */
#include "ptui/base/text.h"
#include "ui/widgets/widgets.h"
#include "view.h"

/* As many names are given as fit in the explanation's lines, less what wrapping may waste of each. */
enum { EXPLANATION_LINES = 2, WRAPPING_LOSS = 7 };

void timeline_describe_range(struct buffer *out, const struct timeline_state *state,
                             struct time_interval range)
{
    time_write(out, range.start);
    buffer_add(out, " to ");
    if (range.end >= state->timeline->extent.end)
        buffer_add(out, "the end");
    else
        time_write(out, range.end);
}

void timeline_name_line(struct buffer *out, const struct timeline_line *line)
{
    buffer_add(out, line->name);
    if (line->kind == LINE_GROUP)
        buffer_format(out, " ×%s", unit_grouped(line->lanes.count).text);
}

void timeline_describe_measure(struct buffer *out, const struct timeline_state *state)
{
    const struct summary *summary = result_summary(state->shown.result);
    const enum chart_measure measure = state->chart.measure;
    if (measure == CHART_BUSY && summary->meaning == MEANS_CPU) {
        buffer_add(out, "cores busy");
        return;
    }
    if (measure == CHART_BUSY && state->timeline->lane_noun &&
        (summary->meaning == MEANS_WALL || state->timeline->is_of_waits)) {
        buffer_format(out, "how many %s at once",
                      summary->meaning == MEANS_WALL ? "ran or waited" : "waited");
        return;
    }
    buffer_add(out, measure == CHART_BUSY ? "seconds of " : "");
    metric_describe(out, summary->subject, summary->metric, summary->meaning);
    buffer_add(out, measure == CHART_SAMPLES ? " in a column" : measure == CHART_LEVEL ? "" : " a second");
}

static void explain_amount(struct buffer *out, const struct timeline_state *state)
{
    const struct summary *summary = result_summary(state->shown.result);
    const struct chart *chart = &state->chart;
    const double height =
        chart->rows.items[timeline_cursor_row(state)].heights[timeline_cursor_column(state)];
    const struct timeline_top *top = &state->probe.top;
    if (chart->measure == CHART_LEVEL) { /* whose parts, dealt out over time, mean nothing */
        if (state->marking == UNMARKED)
            buffer_format(out, ": %s", chart_height_for_people(state->timeline, chart, height).text);
        return;
    }
    buffer_format(out, ": %s", result_in_words(state->shown.result, top->total).text);
    if (!state->cadence.has_intervals && (uint64_t)top->total != top->entries)
        buffer_format(out, " in %s sample%s", unit_grouped((int64_t)top->entries).text,
                      text_plural(top->entries));
    if (chart->measure == CHART_BUSY && summary->meaning == MEANS_CPU && state->marking == UNMARKED) {
        const struct numeral cores = chart_height_for_people(state->timeline, chart, height);
        buffer_format(out, " (%s core%s)", cores.text, text_equal(cores.text, "1") ? "" : "s");
    }
}

static void explain_top(struct buffer *out, const struct ui *ui, size_t room)
{
    const struct timeline_top *top = &ui->timeline->probe.top;
    struct buffer item = {0};
    for (size_t i = 0; i < top->count; i++) {
        buffer_cut(&item, 0);
        buffer_add(&item, i ? ", " : ui->timeline->timeline->is_of_waits ? " In: " : " On top: ");
        add_short_label(&item, ui->timeline->shown.result, top->nodes[i].node);
        if (top->entries > 1)
            buffer_format(&item, " %s", percent_for_people(share_of(top->nodes[i].flat, top->total)).text);
        if (i && out->length + item.length > room)
            break;
        buffer_add(out, item.bytes);
    }
    buffer_add(out, top->count ? "." : "");
    buffer_free(&item);
}

static void explain_marks(struct buffer *out, const struct timeline_state *state)
{
    for (size_t i = 0; i < state->chart.marks.count && state->marking == UNMARKED; i++) {
        const struct chart_marks *marks = &state->chart.marks.items[i];
        if (marks->name && marks->shares[timeline_cursor_column(state)] > 0) {
            buffer_format(out, ", with %.30s", marks->name);
            return;
        }
    }
}

static void advise(struct buffer *out, const struct timeline_state *state)
{
    const struct target target = timeline_target(state);
    const struct timeline_line *line = timeline_cursor_line(state);
    if (target.kind == TARGET_MARKED) {
        buffer_add(out, " Enter keeps it; b compares it with the rest.");
    } else if (line->kind == LINE_GROUP) {
        buffer_format(out, " Enter %s them; f keeps only them.", line->is_open ? "folds" : "opens");
    } else if (target.kind == TARGET_KEPT) {
        buffer_add(out, " This is in the kept range; u undoes.");
    } else if (target.kind == TARGET_COLUMN) {
        buffer_add(out, " Space starts a range.");
    } else {
        buffer_format(out, " b compares %s, ", target.kind == TARGET_RISE ? "this rise" : "this stretch");
        timeline_describe_range(out, state, target.range);
        buffer_add(out, ", with the rest.");
    }
}

void timeline_explain(const struct ui *ui, struct buffer *out)
{
    const struct timeline_state *state = ui->timeline;
    if (!timeline_has_bars(state) || !state->probe_asked.timeline)
        return;
    const struct timeline_line *line = timeline_cursor_line(state);
    timeline_describe_range(out, state, state->probe_asked.window);
    if (line->kind != LINE_WHOLE) {
        buffer_add(out, ", in ");
        timeline_name_line(out, line);
    }
    explain_marks(out, state);
    if (state->probe_job || ui->pane_jobs[PANE_TIMELINE]) {
        buffer_add(out, "…");
        return;
    }
    struct buffer advice = {0};
    advise(&advice, state);
    if (state->probe.top.entries)
        explain_amount(out, state);
    else if (state->marking == UNMARKED &&
             state->chart.rows.items[timeline_cursor_row(state)].heights[timeline_cursor_column(state)] > 0)
        buffer_add(out, ": no sample; the bar is time that an earlier one stands for");
    else
        buffer_add(out, state->chart.measure == CHART_SAMPLES ? ": no sample; ] goes to the next"
                                                              : ": nothing was sampled");
    buffer_add(out, ".");
    const size_t room = (size_t)(ui->width - WRAPPING_LOSS) * EXPLANATION_LINES;
    explain_top(out, ui, room > advice.length ? room - advice.length : 0);
    buffer_add(out, advice.bytes);
    buffer_free(&advice);
}
