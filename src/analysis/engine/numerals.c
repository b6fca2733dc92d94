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

int64_t result_ops(const struct result *result)
{
    return result->summary.base_ops ? result->summary.base_ops : result->summary.ops;
}

static double per_op(const struct result *result, int64_t value)
{
    return (double)value / result->summary.query.divide_by / (double)result_ops(result);
}

struct numeral result_for_scripts(const struct result *result, int64_t value)
{
    const struct summary *summary = &result->summary;
    struct unit fixed = unit_parse(summary->query.unit ? summary->query.unit : "");
    if (!unit_convertible(fixed, summary->unit))
        fixed = unit_parse(summary->unit.family == UNIT_TIME ? "s" : "bytes"); /* as pprof does */
    const struct unit *wanted = summary->query.unit ? &fixed : NULL;
    return summary->ops ? numeral_per_op(fraction_for_scripts(per_op(result, value), summary->unit, wanted))
                        : unit_for_scripts(result_divided(result, value), summary->unit, wanted);
}

struct numeral result_for_people(const struct result *result, int64_t value)
{
    const struct summary *summary = &result->summary;
    if (summary->query.unit)
        return result_for_scripts(result, value);
    return summary->ops ? numeral_per_op(fraction_for_people(per_op(result, value), summary->unit))
                        : unit_for_people(result_divided(result, value), summary->unit);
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
        [MEANS_CPU] = "sample",       [MEANS_WALL] = "sample",     [MEANS_IN_USE] = "object",
        [MEANS_ALLOCATED] = "object", [MEANS_OFF_CPU] = "wait",    [MEANS_MUTEX] = "time",
        [MEANS_BLOCK] = "time",       [MEANS_CONTENTION] = "case", [MEANS_GOROUTINES] = "goroutine",
        [MEANS_OTHER] = NULL};
    const struct summary *summary = &result->summary;
    struct numeral words = result_for_people(result, value);
    if (summary->ops && summary->unit.family != UNIT_COUNT)
        return words;
    if (summary->ops)
        words = fraction_for_people(per_op(result, value), summary->unit);
    const size_t length = strlen(words.text);
    /* As in go test's "1 allocs/op", a rate is always plural. */
    const uint64_t count = summary->ops ? 0 : magnitude(result_divided(result, value));
    const char *noun =
        summary->ops && summary->meaning == MEANS_ALLOCATED ? "alloc" : nouns[summary->meaning];
    const char *events = profile_metric_words(summary->subject, summary->metric).item;
    events = events ? events : metric_event_noun(summary->subject, summary->metric);
    if (summary->unit.family == UNIT_COUNT && events)
        snprintf(words.text + length, sizeof words.text - length, " %.*s",
                 (int)(count == 1 ? singular_length(events) : strlen(events)), events);
    else if (summary->unit.family == UNIT_COUNT && noun &&
             !strcasestr(profile_metric_type(summary->subject, summary->metric), "cycles"))
        snprintf(words.text + length, sizeof words.text - length, " %s%s", noun, text_plural(count));
    return summary->ops ? numeral_per_op(words) : words;
}
