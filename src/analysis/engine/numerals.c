/* A result's values, written out. */
#include <math.h>
#include <stdio.h>

#include "engine.h"
#include "ptui/base/text.h"

int64_t result_divided(const struct result *result, int64_t value)
{
    const double divisor = result->summary.query.divide_by;
    return divisor == 1 ? value : (int64_t)fmax(-0x1p62, fmin(0x1p62, (double)value * (1 / divisor)));
}

struct numeral result_for_scripts(const struct result *result, int64_t value)
{
    const struct summary *summary = &result->summary;
    struct unit fixed = unit_parse(summary->query.unit ? summary->query.unit : "");
    if (!unit_convertible(fixed, summary->unit))
        fixed = unit_parse(summary->unit.family == UNIT_TIME ? "s" : "bytes"); /* as pprof does */
    return unit_for_scripts(result_divided(result, value), summary->unit,
                            summary->query.unit ? &fixed : NULL);
}

struct numeral result_for_people(const struct result *result, int64_t value)
{
    return result->summary.query.unit ? result_for_scripts(result, value)
                                      : unit_for_people(result_divided(result, value), result->summary.unit);
}

static size_t singular_length(const char *plural)
{
    if (text_ends(plural, "sses") || text_ends(plural, "ches"))
        return strlen(plural) - strlen("es");
    return strlen(plural) - (text_ends(plural, "s") ? 1 : 0);
}

struct numeral result_in_words(const struct result *result, int64_t value)
{
    static const char *const nouns[] = {
        [MEANS_CPU] = "sample",       [MEANS_WALL] = "sample",          [MEANS_IN_USE] = "object",
        [MEANS_ALLOCATED] = "object", [MEANS_MUTEX] = "time",           [MEANS_BLOCK] = "time",
        [MEANS_CONTENTION] = "case",  [MEANS_GOROUTINES] = "goroutine", [MEANS_OTHER] = NULL};
    const struct summary *summary = &result->summary;
    struct numeral words = result_for_people(result, value);
    const size_t length = strlen(words.text);
    const uint64_t count = magnitude(result_divided(result, value));
    const char *events = metric_event_noun(summary->subject, summary->metric);
    if (summary->unit.family == UNIT_COUNT && events)
        snprintf(words.text + length, sizeof words.text - length, " %.*s",
                 (int)(count == 1 ? singular_length(events) : strlen(events)), events);
    else if (summary->unit.family == UNIT_COUNT && nouns[summary->meaning] &&
             !strcasestr(profile_metric_type(summary->subject, summary->metric), "cycles"))
        snprintf(words.text + length, sizeof words.text - length, " %s%s", nouns[summary->meaning],
                 text_plural(count));
    return words;
}
