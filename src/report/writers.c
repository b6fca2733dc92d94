#include "writers.h"

bool report_no_match(const struct report *report, struct error *error)
{
    return error_set(error, "%s: no function matches %s", result_summary(report->result)->subject->name,
                     report->options.argument);
}

struct top_sort report_sort(const struct report *report)
{
    return (struct top_sort){.key = report->options.sort, .part = PART_SUMMED}; /* as pprof sorts means */
}

struct trim report_trim(const struct report *report, size_t usual_count)
{
    /* pprof's defaults, which keep a text report to what matters. */
    const struct trim usual =
        report->options.json ? (struct trim){0} : (struct trim){0.005, usual_count, 0.001, true};
    return trim_of_query(&result_summary(report->result)->query, usual);
}
