/* Ranges of time. A side that has one gets values of its own: those that arose within it. */
#include <math.h>

#include "analysis/index/timed_values.h"
#include "analysis/query/label_test.h"
#include "engine.h"
#include "ptui/base/text.h"
#include "ptui/profile/series.h"

/* One metric's values, by sample. */
struct column {
    struct time_interval range;
    int64_t *values;
    size_t stride;
};

static void add_within(void *context, const struct timed_value *values, size_t count)
{
    const struct column column = *(const struct column *)context;
    for (const struct timed_value *timed = values; timed < values + count; timed++)
        if (timed->interval.end > column.range.start && timed->interval.start < column.range.end)
            column.values[timed->sample * column.stride] += timed_value_within(timed, column.range);
}

/* Returns how much of the side's metric has no time. */
static int64_t keep_range(struct side *side, struct time_interval range, const struct task *task)
{
    const struct profile *profile = side->profile;
    side->ranged = memory_zeroed(profile->values.count, sizeof *side->ranged);
    int64_t untimed = 0;
    for (uint32_t metric = 0; metric < profile->metrics.count && !task_cancelled(task); metric++) {
        struct column column = {range, side->ranged + metric, profile->metrics.count};
        const int64_t left = timed_values_deal(profile, metric, add_within, &column);
        untimed = metric == side->metric ? left : untimed;
        for (size_t at = metric; profile_metric_words(profile, metric).is_mean && at < profile->values.count;
             at += column.stride)
            side->ranged[at] = time_mean_within(profile, metric, side->ranged[at], time_length(range));
    }
    return untimed;
}

/* `share` is that of the time which the other has. */
static void keep_rest(struct side *side, const struct side *other, double share)
{
    const struct profile *profile = side->profile;
    side->ranged = memory_resize(NULL, profile->values.count, sizeof *side->ranged);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        const bool is_mean = profile_metric_words(profile, metric).is_mean;
        for (size_t at = metric; at < profile->values.count; at += profile->metrics.count) {
            const int64_t whole = profile->values.items[at], part = other->ranged[at];
            side->ranged[at] =
                is_mean ? llround(fmax(0, (double)whole - (double)part * share) / (1 - share)) : whole - part;
        }
    }
}

static bool apply_range(struct result *result, struct side *side, const char *name, const char *text,
                        struct time_interval *range, const struct task *task, struct error *error)
{
    const struct profile *profile = side->profile;
    if (profile->runs.were_read.count)
        return error_usage(
            error, "%s cannot go with --runs, which takes each run whole: leave out one of them", name);
    if (!times_check(profile, side->metric, error) || !time_range_resolve(name, text, profile, range, error))
        return false;
    const int64_t untimed = keep_range(side, *range, task);
    if (untimed && (side == result->sides || result->summary.base))
        result_note(
            result, "untimed",
            "%s of %s does not say when it arose, so every range gets a part of that in proportion to "
            "its length.",
            percent_for_people(share_of(untimed, profile->metrics.items[side->metric].total)).text,
            profile->name);
    return true;
}

static struct coverage coverage_of(const struct side *side, struct time_interval range)
{
    const struct times *times = &side->profile->times;
    return series_coverage(times,
                           (struct time_interval){times->first + range.start, times->first + range.end});
}

static int64_t duration_of(struct coverage coverage)
{
    return coverage.of_snapshots ? 0 : coverage.nanos;
}

/* Each profile's range counts from its own first sample. */
static bool apply_time(struct result *result, const struct task *task, struct error *error)
{
    struct summary *summary = &result->summary;
    const struct filters *filters = &summary->query.filters;
    if (!apply_range(result, &result->sides[AFTER], "time", filters->time, &summary->range, task, error))
        return false;
    summary->duration_nanos = duration_of(coverage_of(&result->sides[AFTER], summary->range));
    if (result->side_count == 1 || filters->base_time)
        return true;
    if (!apply_range(result, &result->sides[BEFORE], "time", filters->time, &summary->base_range, task,
                     error))
        return false;
    summary->base_duration_nanos =
        summary->base ? duration_of(coverage_of(&result->sides[BEFORE], summary->base_range)) : 0;
    return true;
}

static bool apply_base_time(struct result *result, const struct task *task, struct error *error)
{
    struct summary *summary = &result->summary;
    const struct filters *filters = &summary->query.filters;
    struct side *base = &result->sides[BEFORE];
    const struct coverage own = coverage_of(&result->sides[AFTER], summary->range);
    struct coverage other;
    if (!text_equal(filters->base_time, TIME_REST)) {
        if (!apply_range(result, base, "base_time", filters->base_time, &summary->base_range, task, error))
            return false;
        other = coverage_of(base, summary->base_range);
    } else if (!filters->time) {
        return times_check(base->profile, base->metric, error) &&
               error_usage(error,
                           "base_time=" TIME_REST " needs a range to be the rest of, such as time=1s..2s");
    } else {
        other = coverage_of(base, profile_extent(base->profile));
        other.nanos -= own.nanos;
        if (!other.nanos)
            return error_set(error, "%s: time=%s is all of it, which leaves no rest to compare with",
                             base->profile->name, filters->time);
        keep_rest(base, &result->sides[AFTER], (double)own.nanos / (double)(own.nanos + other.nanos));
    }
    if (!own.nanos || !other.nanos)
        return error_set(error, "%s: %s lies between two captures, so there is nothing to compare",
                         base->profile->name, own.nanos ? filters->base_time : filters->time);
    summary->duration_nanos = duration_of(own);
    summary->base_duration_nanos = duration_of(other);
    summary->scales_to_range = !summary->query.normalize && !summary->query.mean &&
                               !profile_metric_words(base->profile, base->metric).is_mean;
    if (summary->scales_to_range)
        side_scale(base, (double)own.nanos / (double)other.nanos, NULL);
    return true;
}

static bool check_lanes(const struct profile *profile, const char *key, struct error *error)
{
    if (has_label_key(profile, key))
        return true;
    enum { KEYS_NAMED = 12 };
    struct intern seen = {0};
    struct buffer keys = {0};
    for (size_t i = 0; i < profile->labels.count && intern_count(&seen) <= KEYS_NAMED; i++) {
        const char *own = profile_text(profile, profile->labels.items[i].key);
        const uint32_t known = intern_count(&seen);
        if (intern_add_text(&seen, own) == known)
            buffer_join(&keys, ", ", known < KEYS_NAMED ? own : "...");
    }
    error_format(error, false, "%s: has no label %s to make lanes of. %s%s", profile->name, key,
                 keys.length ? "Its labels are " : "It has no labels", buffer_text(&keys));
    buffer_free(&keys);
    intern_free(&seen);
    return false;
}

bool ranges_apply(struct result *result, const struct task *task, struct error *error)
{
    struct summary *summary = &result->summary;
    const struct query *query = &summary->query;
    summary->range = profile_extent(summary->subject);
    summary->duration_nanos = summary->subject->duration_nanos;
    summary->base_duration_nanos = summary->base ? summary->base->duration_nanos : 0;
    if (query->lanes && (!times_check(summary->subject, summary->metric, error) ||
                         !check_lanes(summary->subject, query->lanes, error)))
        return false;
    if (query_has_range(query) && summary->subject->work.ops)
        result_note(result, "range-ops",
                    "The operations were counted over the whole recording, so the figures of a range are "
                    "totals and not per operation.");
    return (!query->filters.time || apply_time(result, task, error)) &&
           (!query->filters.base_time || apply_base_time(result, task, error));
}
