#include "writers.h"

static const struct report_kind kinds[] = {
    {"top", ARGUMENT_NONE, NULL, "the functions that cost most", top_as_text, top_as_json},
    {"list", ARGUMENT_REQUIRED, "REGEX", "the source of matching functions, with each line's cost",
     list_report, list_report},
    {"peek", ARGUMENT_REQUIRED, "REGEX", "the direct callers and callees of matching functions", peek_as_text,
     peek_as_json},
    {"callees", ARGUMENT_OPTIONAL, "NAME", "the tree of what a function calls, or of the whole program",
     callees_report, callees_report},
    {"callers", ARGUMENT_OPTIONAL, "NAME", "the tree of what calls a function, or of what calls each one",
     callers_report, callers_report},
    {"folded", ARGUMENT_NONE, NULL, "a line for each stack, as flame graph tools read", folded_as_text,
     folded_as_json},
};

const struct report_kind *report_kind_at(size_t index)
{
    return index < COUNT_OF(kinds) ? &kinds[index] : NULL;
}

bool report_write(const struct report *report, struct error *error)
{
    const struct report_kind *kind = report->options.kind;
    return (report->options.json ? kind->json : kind->text)(report, error);
}

bool report_no_match(const struct report *report, struct error *error)
{
    return error_set(error, "%s: no function matches %s", analysis_summary(report->analysis)->subject->name,
                     report->options.argument);
}

struct trim report_trim(const struct report *report, size_t usual_count)
{
    /* pprof's default, which keeps a text report to what matters. */
    static const double usual_fraction = 0.005;
    const struct trim usual =
        report->options.json ? (struct trim){0} : (struct trim){usual_fraction, usual_count};
    return trim_of_query(&analysis_summary(report->analysis)->query, usual);
}
