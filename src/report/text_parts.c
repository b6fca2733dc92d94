#include <inttypes.h>
#include <time.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "writers.h"

struct numeral text_amount(const struct report *report, int64_t value)
{
    return result_for_scripts(report->result, value);
}

struct numeral text_share(const struct report *report, int64_t value)
{
    if (!result_has_shares(report->result))
        return (struct numeral){"-"};
    return numeral_signed(percent_for_scripts(result_share(report->result, value)),
                          result_summary(report->result)->comparing ? value : 0);
}

struct numeral text_duration(int64_t nanoseconds)
{
    return unit_for_scripts(nanoseconds, unit_parse("ns"), NULL);
}

void text_line(FILE *out, const char *prefix, const char *text)
{
    fputs(prefix, out);
    utf8_print(out, text);
    fputc('\n', out);
}

static void line_if_any(FILE *out, const char *prefix, const char *text)
{
    if (*text)
        text_line(out, prefix, text);
}

void text_time(FILE *out, int64_t nanoseconds)
{
    const time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm local;
    char text[64];
    tzset();
    if (nanoseconds && localtime_r(&seconds, &local) &&
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S %Z", &local))
        text_line(out, "Time: ", text);
}

static void write_comparison(const struct report *report)
{
    const struct summary *summary = result_summary(report->result);
    fputs("Base: ", report->out);
    if (summary->base_duration_nanos)
        fprintf(report->out, "duration %s, ", text_duration(summary->base_duration_nanos).text);
    if (summary->scales_to_range)
        fprintf(report->out, "scaled to %s, ", text_duration(summary->duration_nanos).text);
    fprintf(report->out, "total %s, against %s now%s. Values are changes; percentages are of the base\n",
            text_amount(report, summary->before).text, text_amount(report, summary->after).text,
            summary->query.normalize ? " (normalized)" : "");
}

static void write_ops(const struct report *report)
{
    const struct summary *summary = result_summary(report->result);
    struct buffer line = {0};
    if (summary->ops) {
        buffer_format(&line, "%" PRId64, summary->ops);
        if (summary->benchmarks.count == 1)
            buffer_format(&line, " of %s", summary->benchmarks.first);
        else if (summary->benchmarks.count)
            buffer_format(&line, " of %zu benchmarks together", summary->benchmarks.count);
        if (summary->base_ops)
            buffer_format(&line, ", against %" PRId64 " in the base", summary->base_ops);
        buffer_add(&line, ". Values are per operation");
    } else if (summary->subject->work.ops) {
        buffer_add(&line, "not used, as these values do not grow with the work done");
    }
    line_if_any(report->out, "Ops: ", buffer_text(&line));
    buffer_free(&line);
}

static void write_filters(const struct report *report)
{
    struct buffer filters = {0}, line = {0};
    query_describe_filters(&filters, &result_summary(report->result)->query, "\n");
    fputs(filters.length ? "Active filters:\n" : "", report->out);
    for (const char *rest = filters.bytes; text_next_item(&rest, '\n', &line);)
        text_line(report->out, "   ", line.bytes);
    buffer_free(&line);
    buffer_free(&filters);
}

static void write_significant(const struct report *report, const struct top *top)
{
    enum { NAMED = 5 };
    struct buffer names = {0};
    size_t count = 0;
    for (size_t i = 0; i < top->rows.count; i++) {
        const struct figures figures = result_figures(report->result, top->rows.items[i].node);
        if (figures_significant(&figures) && ++count <= NAMED)
            buffer_join(&names, ", ", result_node(report->result, top->rows.items[i].node)->label);
    }
    if (count > NAMED)
        buffer_format(&names, " and %zu more", count - NAMED);
    for (uint32_t node = 0; !count && node < result_node_count(report->result); node++) {
        const struct figures figures = result_figures(report->result, node);
        count = result_has_row(report->result, node) && figures_significant(&figures);
        buffer_add(&names, count ? "only rows that are not shown" : "");
    }
    fprintf(report->out, count ? "Significant, beyond %s: " : "Every change is within %s",
            result_noise_noun(report->result));
    text_line(report->out, "", buffer_text(&names));
    text_intervals(report, top);
    buffer_free(&names);
}

void text_header(const struct report *report)
{
    const struct summary *summary = result_summary(report->result);
    const struct profile *profile = summary->subject;
    FILE *out = report->out;
    if (profile->mappings.count) {
        line_if_any(out, "File: ", path_base(profile_text(profile, profile->mappings.items[0].file)));
        line_if_any(out, "Build ID: ", profile_text(profile, profile->mappings.items[0].build_id));
    }
    for (size_t i = 0; i < profile->comments.count; i++)
        if (*profile_text(profile, profile->comments.items[i]) != '#')
            text_line(out, "", profile_text(profile, profile->comments.items[i]));
    line_if_any(
        out, summary->query.mean ? "Type: mean_" : "Type: ", profile_metric_type(profile, summary->metric));
    line_if_any(out, "Doc: ", profile_text(profile, profile->doc_url));
    text_time(out, profile->time_nanos);
    if (summary->duration_nanos) {
        fprintf(out, "Duration: %s, Total samples = %s", text_duration(summary->duration_nanos).text,
                text_amount(report, summary->after).text);
        if (summary->unit.family == UNIT_TIME && !summary->query.mean && !summary->base_ops)
            fprintf(out, " (%s)", percent_for_scripts(result_busy_cores(report->result)).text);
        fputc('\n', out);
    }
    write_ops(report);
    if (summary->comparing)
        write_comparison(report);
    text_runs(report);
    if (summary->query.mine && *summary->own_code)
        text_line(out, "My code, to which all other is charged: ", summary->own_code);
    if (summary->query.reattach && summary->cut)
        fputs("Cut stacks are reattached: callers above [truncated] are inferred\n", out);
    write_filters(report);
}

void text_accounting(const struct report *report, const struct top *top)
{
    if (result_summary(report->result)->judges_noise)
        write_significant(report, top);
    if (!result_has_shares(report->result))
        fprintf(report->out, "Showing means, which are no parts of a total. That of all samples is %s\n",
                text_amount(report, result_summary(report->result)->total).text);
    else
        fprintf(report->out, "Showing nodes accounting for %s, %s of %s total\n",
                text_amount(report, top->shown_flat).text, text_share(report, top->shown_flat).text,
                text_amount(report, result_summary(report->result)->total).text);
    if (top->too_small)
        fprintf(report->out, "Dropped %zu node%s (cum <= %s)\n", top->too_small, text_plural(top->too_small),
                text_amount(report, top->cutoff).text);
    if (top->too_many)
        fprintf(report->out, "Showing top %zu nodes out of %zu\n", top->rows.count,
                top->rows.count + top->too_many);
}

void text_listing_total(const struct report *report)
{
    fprintf(report->out, "Total: %s\n", text_amount(report, result_summary(report->result)->total).text);
}

void text_routine(const struct report *report, const struct routine *routine, const char *file,
                  const struct figures *figures)
{
    fputs("ROUTINE ======================== ", report->out);
    struct buffer name = {0};
    buffer_add(&name, routine->name);
    if (routine->shares_file || !*file)
        routine_add_distinction(&name, routine);
    utf8_print(report->out, name.bytes);
    buffer_free(&name);
    text_line(report->out, *file ? " in " : "", file);
    fprintf(report->out, "%10s %10s (flat, cum)", text_amount(report, figures->flat).text,
            text_amount(report, figures->cum).text);
    if (result_has_shares(report->result))
        fprintf(report->out, " %s of Total", text_share(report, figures->cum).text);
    fputc('\n', report->out);
}

void text_line_cost(const struct report *report, const struct figures *figures)
{
    fprintf(report->out, "%10s %10s ",
            figures && figures->flat ? text_amount(report, figures->flat).text : ".",
            figures && figures->cum ? text_amount(report, figures->cum).text : ".");
}

void text_columns(const struct report *report, const struct figures *figures, int64_t running_flat)
{
    fprintf(report->out, "%10s %6s %6s %10s %6s", text_amount(report, figures->flat).text,
            text_share(report, figures->flat).text, text_share(report, running_flat).text,
            text_amount(report, figures->cum).text, text_share(report, figures->cum).text);
}
