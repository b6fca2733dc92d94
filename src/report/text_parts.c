#include <time.h>

#include "ptui/base/path.h"
#include "writers.h"

struct numeral text_amount(const struct report *report, int64_t value)
{
    return unit_for_scripts(value, analysis_summary(report->analysis)->unit, NULL);
}

struct numeral text_figure(const struct report *report, int64_t value)
{
    return text_amount(report, value);
}

struct numeral text_share(const struct report *report, int64_t value)
{
    return percent_for_scripts(analysis_share(report->analysis, value));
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

static void write_time(FILE *out, int64_t nanoseconds)
{
    const time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm local;
    char text[64];
    tzset();
    if (nanoseconds && localtime_r(&seconds, &local) &&
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S %Z", &local))
        text_line(out, "Time: ", text);
}

void text_header(const struct report *report)
{
    const struct summary *summary = analysis_summary(report->analysis);
    const struct profile *profile = summary->subject;
    FILE *out = report->out;
    if (profile->mappings.count) {
        line_if_any(out, "File: ", path_base(profile_text(profile, profile->mappings.items[0].file)));
        line_if_any(out, "Build ID: ", profile_text(profile, profile->mappings.items[0].build_id));
    }
    for (size_t i = 0; i < profile->comments.count; i++)
        if (*profile_text(profile, profile->comments.items[i]) != '#')
            text_line(out, "", profile_text(profile, profile->comments.items[i]));
    line_if_any(out, "Type: ", profile_metric_type(profile, summary->metric));
    line_if_any(out, "Doc: ", profile_text(profile, profile->doc_url));
    write_time(out, profile->time_nanos);
    if (!profile->duration_nanos)
        return;
    fprintf(out, "Duration: %s, Total samples = %s",
            unit_for_scripts(profile->duration_nanos, unit_parse("ns"), NULL).text,
            text_amount(report, summary->after).text);
    if (summary->unit.family == UNIT_TIME)
        fprintf(out, " (%s)", percent_for_scripts(analysis_busy_cores(report->analysis)).text);
    fputc('\n', out);
}

void text_accounting(const struct report *report, const struct top *top)
{
    fprintf(report->out, "Showing nodes accounting for %s, %s of %s total\n",
            text_figure(report, top->shown_flat).text, text_share(report, top->shown_flat).text,
            text_amount(report, analysis_summary(report->analysis)->total).text);
    if (top->too_small)
        fprintf(report->out, "Dropped %zu node%s (cum <= %s)\n", top->too_small,
                top->too_small == 1 ? "" : "s", text_amount(report, top->cutoff).text);
    if (top->too_many)
        fprintf(report->out, "Showing top %zu nodes out of %zu\n", top->rows.count,
                top->rows.count + top->too_many);
}

void text_columns(const struct report *report, const struct figures *figures, int64_t running_flat)
{
    fprintf(report->out, "%10s %6s %6s %10s %6s", text_figure(report, figures->flat).text,
            text_share(report, figures->flat).text, text_share(report, running_flat).text,
            text_figure(report, figures->cum).text, text_share(report, figures->cum).text);
}
