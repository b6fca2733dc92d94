/* The lines above the panes: what the profile is, and which filters are in force. */
#include "chrome.h"
#include "ptui/analysis/query/time_range.h"
#include "ptui/analysis/views/proportions.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ui/widgets/widgets.h"

enum { HEADER_DETAILS = 5 };

static void describe_ops(struct buffer *out, const struct summary *summary, int detail)
{
    const struct counted_benchmarks *benchmarks = &summary->benchmarks;
    const struct unit count = unit_parse("count");
    if (!summary->ops && summary->subject->work.ops && detail >= 1)
        buffer_add(out, " (not per op)");
    if (!summary->ops || detail < 3)
        return;
    buffer_add(out, " · ");
    if (summary->base_ops)
        buffer_format(out, "%s → ", unit_for_people(summary->base_ops, count).text);
    buffer_format(out, "%s op%s", unit_for_people(summary->ops, count).text,
                  text_plural((uint64_t)summary->ops));
    if (detail >= 4 && benchmarks->count == 1)
        buffer_format(out, " of %s", benchmarks->first);
    else if (detail >= 4 && benchmarks->count)
        buffer_format(out, " of %zu benchmarks", benchmarks->count);
}

static void describe_comparison(struct buffer *out, const struct ui *ui, int detail)
{
    const struct summary *summary = result_summary(ui->result);
    const struct filters *filters = &summary->query.filters;
    if (filters->label_before)
        buffer_format(out, "%s → %s · ", filters->label_before->text, filters->label_after->text);
    else if (filters->base_time && detail >= 1)
        buffer_format(out, "%s → %s · ", filters->base_time, filters->time ? filters->time : "all");
    else if (summary->base && summary->base == ui->session->live.base &&
             ui->session->live.view == VIEW_LATEST)
        buffer_format(out, "base → %s · ", detail >= 1 ? path_base(summary->subject->name) : "now");
    else if (summary->base && detail >= 1)
        buffer_format(out, "%s → %s · ", path_base(summary->base->name), path_base(summary->subject->name));
    metric_describe(out, summary->subject, summary->metric, summary->meaning);
    buffer_format(out, " · %s → %s", shown_amount(ui->result, summary->before).text,
                  shown_amount(ui->result, summary->after).text);
    if (detail >= 2 && summary->query.normalize)
        buffer_add(out, " (normalized)");
    else if (detail >= 2 && summary->before)
        buffer_format(
            out, " (%s)",
            numeral_signed(percent_for_people(summary_relative_change(summary)), summary_change(summary))
                .text);
    describe_ops(out, summary, detail);
    if (detail >= 3 && summary->scales_to_range)
        buffer_format(out, " per %s", unit_for_people(summary->duration_nanos, unit_parse("ns")).text);
    else if (detail >= 3 && !summary->ops && summary->base_duration_nanos > 0 && summary->duration_nanos > 0)
        buffer_format(out, " in %s → %s",
                      unit_for_people(summary->base_duration_nanos, unit_parse("ns")).text,
                      unit_for_people(summary->duration_nanos, unit_parse("ns")).text);
}

/* `detail` counts down as the line gets narrower. */
static void describe_profile(struct buffer *out, const struct ui *ui, int detail)
{
    const struct summary *summary = result_summary(ui->result);
    const struct profile *profile = summary->subject;
    const double cores = result_busy_cores(ui->result);
    buffer_cut(out, 0);
    if (summary->comparing) {
        describe_comparison(out, ui, detail);
        return;
    }
    /* Of a URL, the host says more than the last word. */
    if (detail >= 1)
        buffer_format(out, "%s · ",
                      detail >= 5 && !ui->session->only_files ? profile->name : path_base(profile->name));
    metric_describe(out, profile, summary->metric, summary->meaning);
    buffer_format(out, " · %s%s", summary->query.mean ? "mean " : "",
                  shown_amount(ui->result, summary->after).text);
    describe_ops(out, summary, detail);
    if (detail >= 2 && summary->duration_nanos > 0 && !summary->query.mean && !summary->ops)
        buffer_format(out, " in %s", unit_for_people(summary->duration_nanos, unit_parse("ns")).text);
    if (detail >= 4 && summary->meaning == MEANS_CPU && cores >= 0.005)
        buffer_format(out, " (%.*f cores)", cores < 0.1 ? 2 : 1, cores);
    if (detail >= 3 && summary->counts_samples &&
        (summary->unit.family != UNIT_COUNT || metric_is_event(profile, summary->metric)))
        buffer_format(out, " · %s sample%s", unit_grouped(summary->samples).text,
                      text_plural((uint64_t)summary->samples));
}

void chrome_draw_header(const struct ui *ui, struct area line)
{
    struct buffer left = {0}, right = {0};
    live_describe_state(&right, ui);
    if (ui->session->query_job || ui->save_job || ui->pane_jobs[PANE_TOP])
        buffer_add(&right, " working… ");
    else if (ui->note_count)
        buffer_format(&right, " %s%zu note%s (6) ", ui->warning_count ? "! " : "", ui->note_count,
                      text_plural(ui->note_count));
    struct pen pen = area_pen(line, 0);
    const int right_width = pen_measure(&pen, buffer_text(&right));
    pen.end -= right_width;
    pen_write(&pen, STYLE_BANNER, " ptui  ");
    int detail = HEADER_DETAILS;
    do
        describe_profile(&left, ui, detail);
    while (pen_measure(&pen, left.bytes) > pen_room(&pen) && detail-- > 0);
    pen_write(&pen, STYLE_BANNER, left.bytes);
    pen_repeat(&pen, STYLE_BANNER, ' ', pen_room(&pen));
    pen.end += right_width;
    pen_write(&pen, STYLE_BANNER, buffer_text(&right));
    buffer_free(&right);
    buffer_free(&left);
}

static void describe_filters(struct buffer *out, const struct ui *ui)
{
    const struct query *query = &result_summary(ui->result)->query;
    query_describe_filters(out, query, " · ");
    if (query->reattach && result_summary(ui->result)->cut)
        buffer_join(out, " · ", "cut stacks reattached");
    if (query->mine) {
        buffer_join(out, " · ", "my code: ");
        buffer_add(out,
                   *result_summary(ui->result)->own_code ? result_summary(ui->result)->own_code : "none");
    }
    if (query->mean)
        buffer_join(out, " · ", "mean");
    if (query->relative_percentages)
        buffer_join(out, " · ", "% of what is left");
    if (query->divide_by != 1)
        buffer_format(out, "%sdivided by %g", out->length ? " · " : "", query->divide_by);
}

bool chrome_has_filters(const struct ui *ui)
{
    struct buffer filters = {0};
    describe_filters(&filters, ui);
    const bool any = filters.length > 0;
    buffer_free(&filters);
    return any;
}

void chrome_draw_filters(const struct ui *ui, struct area line)
{
    if (!line.height)
        return;
    struct buffer filters = {0};
    describe_filters(&filters, ui);
    const struct summary *summary = result_summary(ui->result);
    struct pen pen = area_pen(line, 0);
    pen_write(&pen, STYLE_PLAIN, " ");
    if ((summary->share_left >= 1 || !summary->after) && summary->query.filters.time) {
        pen_format(&pen, STYLE_WARNING, "%s of %s",
                   unit_for_people(summary->duration_nanos, unit_parse("ns")).text,
                   unit_for_people(profile_extent(summary->subject).end, unit_parse("ns")).text);
        pen_write(&pen, STYLE_DIM, " by ");
    } else if (summary->share_left < 1 || !(summary->query.mine || summary->query.reattach ||
                                            summary->query.mean || query_has_range(&summary->query))) {
        pen_format(&pen, STYLE_WARNING, "%s left", percent_for_people(summary->share_left).text);
        pen_write(&pen, STYLE_DIM, " by ");
    }
    draw_tail(&pen, STYLE_KEY, buffer_text(&filters), pen_room(&pen));
    static const char how[] = "  (:mine=REGEX changes it)";
    if (summary->query.mine && pen_room(&pen) >= (int)strlen(how))
        pen_write(&pen, STYLE_DIM, how);
    buffer_free(&filters);
}
