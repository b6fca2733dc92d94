#include "follow.h"

#include "workspace/load/source_labels.h"

/* Large captures get a shorter history: their stacks and values together stay under this. */
enum { MOST_RECENT_BYTES = 64 << 20 };

static size_t bulk_of(const struct profile *profile)
{
    return profile->stacks.count * sizeof(uint32_t) + profile->values.count * sizeof(int64_t);
}

static void inherit_recent(struct capture *capture, const struct capture *previous)
{
    const struct recent_captures *earlier = &previous->recent;
    const bool starts_anew = capture->accumulator.captures == 1;
    const bool is_repeat = capture->accumulator.captures == previous->accumulator.captures;
    const size_t end = starts_anew ? 0 : earlier->count - is_repeat;
    size_t start = end, bulk = bulk_of(capture->subject);
    /* The last one is kept whatever its size, or there would be no trend. */
    for (; start > 0 && end - start + 1 < TREND_POINTS; start--) {
        bulk += bulk_of(earlier->profiles[start - 1]);
        if (bulk > MOST_RECENT_BYTES && start < end)
            break;
    }
    while (start < end)
        capture->recent.profiles[capture->recent.count++] = profile_share(earlier->profiles[start++]);
    capture->recent.last_number = earlier->last_number + (starts_anew || !is_repeat);
}

static bool enter_in_accumulator(struct capture *capture, struct accumulator *accumulator,
                                 struct error *error)
{
    if (!accumulator_add(accumulator, capture->subject, error))
        return false;
    capture->accumulator = accumulator_state(accumulator);
    capture->sum = accumulator_sum(accumulator, capture->subject, error);
    capture->first = capture->sum ? accumulator_first(accumulator, capture->subject, error) : NULL;
    return capture->first != NULL;
}

bool capture_follow(struct capture *capture, const struct capture *previous, struct accumulator *accumulator,
                    struct error *error)
{
    /* The accumulator tells programs apart by the label "source", while ours can change its name with each
     * capture. */
    source_labels_swap(capture->subject, capture->source_key);
    if (!enter_in_accumulator(capture, accumulator, error))
        return false;
    source_labels_swap(capture->subject, capture->source_key);
    source_labels_swap(capture->sum, capture->source_key);
    source_labels_swap(capture->first, capture->source_key);

    capture->catalogs[VIEW_SUM] = catalog_create(capture->sum, NULL);
    capture->catalogs[VIEW_CHANGE] = catalog_create(capture->subject, capture->first);
    if (previous)
        inherit_recent(capture, previous);
    capture->recent.profiles[capture->recent.count++] = profile_share(capture->subject);
    return true;
}
