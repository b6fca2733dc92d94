/* What reports add when the sources are repeated runs. */
#include <math.h>

#include "ptui/analysis/engine/interval.h"
#include "ptui/base/text.h"
#include "writers.h"

/* The rows of each kind whose interval a text report gives. */
enum { MOST_INTERVALS = 5 };

void text_runs(const struct report *report)
{
    const struct summary *summary = result_summary(report->result);
    if (!summary->runs)
        return;
    const struct figures total = result_total_left(report->result);
    fprintf(report->out, "Runs: %u", summary->runs);
    if (summary->base)
        fprintf(report->out, ", against %u of the base%s", summary->base_runs,
                summary->scales_to_runs ? ", and scaled to as many" : "");
    if (summary->knows_spread && !summary->query.normalize && (!summary->base || summary->judges_noise))
        fprintf(report->out, ". The total varies by %s between runs",
                percent_for_scripts(figures_spread(&total, false)).text);
    fputc('\n', report->out);
}

static struct numeral text_change(const struct report *report, int64_t change)
{
    const struct numeral amount = text_amount(report, change);
    return *amount.text == '+' ? amount : numeral_signed(amount, change);
}

static void write_interval(const struct report *report, uint32_t node, const struct figures *figures,
                           bool of_flat)
{
    const struct interval interval = figures_interval(report->result, figures, of_flat);
    fprintf(report->out, "   %s %s (%s to %s) in ", of_flat ? "flat" : "cum",
            text_change(report, of_flat ? figures->flat : figures->cum).text,
            text_change(report, interval.low).text, text_change(report, interval.high).text);
    struct buffer rest = {0};
    buffer_add(&rest, result_node(report->result, node)->label);
    if (interval.more_runs)
        buffer_format(&rest, ": about %u more run%s a side would settle it", interval.more_runs,
                      text_plural(interval.more_runs));
    text_line(report->out, "", rest.bytes);
    buffer_free(&rest);
}

static void write_intervals(const struct report *report, const struct top *top, bool of_doubtful)
{
    size_t count = 0;
    for (size_t i = 0; i < top->rows.count && count < MOST_INTERVALS; i++) {
        const struct figures figures = result_figures(report->result, top->rows.items[i].node);
        const bool of_flat = figures_changed_by_flat(&figures),
                   is_significant = figures_significant(&figures);
        if (of_doubtful ? is_significant || !figures_doubtful(&figures, of_flat) : !is_significant)
            continue;
        if (!count++ && of_doubtful)
            fputs("In doubt:\n", report->out);
        write_interval(report, top->rows.items[i].node, &figures, of_flat);
    }
}

void text_intervals(const struct report *report, const struct top *top)
{
    if (!result_summary(report->result)->knows_spread)
        return;
    write_intervals(report, top, false);
    write_intervals(report, top, true);
}

static void write_json_interval(struct json *json, const struct report *report, const char *key,
                                struct interval interval)
{
    if (!interval.is_known) {
        json_text(json, key, NULL);
        return;
    }
    json_begin_object(json, key);
    json_value(json, report, "low", interval.low);
    json_value(json, report, "high", interval.high);
    json_end_object(json);
}

void json_runs_of(struct json *json, const struct report *report, const struct figures *figures)
{
    const struct summary *summary = result_summary(report->result);
    if (!summary->knows_spread)
        return;
    json_begin_object(json, "spread");
    json_value(json, report, "flat", llroundf(fminf(figures->flat_margin.spread, 0x1p62F)));
    json_value(json, report, "cum", llroundf(fminf(figures->cum_margin.spread, 0x1p62F)));
    json_end_object(json);
    if (!summary->judges_noise)
        return;
    const struct interval flat = figures_interval(report->result, figures, true);
    const struct interval cum = figures_interval(report->result, figures, false);
    json_begin_object(json, "interval");
    write_json_interval(json, report, "flat", flat);
    write_json_interval(json, report, "cum", cum);
    json_end_object(json);
    const uint32_t more =
        !cum.more_runs || (flat.more_runs && flat.more_runs < cum.more_runs) ? flat.more_runs : cum.more_runs;
    json_optional_integer(json, "more_runs", more, more && !figures_significant(figures));
}
