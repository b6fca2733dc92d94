/* A metric's values, dealt out to the entries of the profile's times. Ranges and buckets are all differences
 * of timed_value_before, which is why parts add up to the whole exactly. */
#ifndef PTUI_SRC_ANALYSIS_INDEX_TIMED_VALUES_H
#define PTUI_SRC_ANALYSIS_INDEX_TIMED_VALUES_H

#include "ptui/analysis/query/time_range.h"
#include "ptui/base/units.h"

/* A value that arose evenly over an interval. That of an instant lasts one nanosecond. */
struct timed_value {
    struct time_interval interval;
    int64_t value;
    uint32_t sample;
    uint32_t lane; /* for the receiver to set */
};

/* Gives `receive` the values that are not 0, some at a time. Those of a sample add up to its value. Returns
 * the sum of the magnitudes of those that have no entry, which are spread over the whole extent. */
int64_t timed_values_deal(const struct profile *profile, uint32_t metric,
                          void (*receive)(void *context, const struct timed_value *values, size_t count),
                          void *context);

/* Returns `part` in `whole` of a value, where `part` is the smaller. Keys round up or down in proportion, so
 * that many small counts do not all fall at the same end. */
static inline int64_t dithered_share(int64_t value, uint64_t part, uint64_t whole, uint32_t key)
{
    const double size = (double)magnitude(value);
    const double exact = size / (double)whole * (double)part; /* in this order, a whole number stays whole */
    if (exact >= size)
        return value;
    const uint32_t scattered = key * UINT32_C(0x9e3779b9);
    const int64_t floored = (int64_t)exact;
    const int64_t share = floored + (exact - (double)floored > 0x1p-32 * scattered);
    return value < 0 ? -share : share;
}

/* Returns the part of the value that arose before `time`. */
static inline int64_t timed_value_before(const struct timed_value *timed, int64_t time)
{
    const struct time_interval interval = timed->interval;
    if (time <= interval.start || time >= interval.end)
        return time <= interval.start ? 0 : timed->value;
    return dithered_share(timed->value, (uint64_t)(time - interval.start), (uint64_t)time_length(interval),
                          timed->sample + (uint32_t)(interval.start % 65521));
}

static inline int64_t timed_value_within(const struct timed_value *timed, struct time_interval window)
{
    return timed_value_before(timed, window.end) - timed_value_before(timed, window.start);
}

#endif
