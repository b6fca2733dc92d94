#include "ptui/profile/series.h"

#include "ptui/base/idmap.h"
#include "ptui/base/text.h"

unsigned series_track(const struct profile *capture, uint32_t metric)
{
    const bool is_counter =
        !metric && capture->metrics.count > 1 && text_equal(profile_metric_type(capture, metric), "samples");
    return is_counter ? 1 : metric < TIMES_TRACKS ? metric : TIMES_TRACKS - 1;
}

struct time_interval series_interval(const struct profile *capture)
{
    const int64_t start = capture->time_nanos, length = capture->duration_nanos;
    if (capture->times.is_series && capture->times.count)
        return (struct time_interval){capture->times.first, capture->times.last + 1};
    return (struct time_interval){start, start + (length > 0 && length < INT64_MAX - start ? length : 1)};
}

static bool has_negatives(const struct profile *profile)
{
    for (size_t i = 0; i < profile->values.count; i++)
        if (profile->values.items[i] < 0)
            return true;
    return false;
}

void series_begin(struct profile *capture)
{
    /* A value is dealt out by its entries' weights, which have no sign. */
    if (capture->times.count || capture->time_nanos <= 0 || capture->time_nanos == INT64_MAX ||
        capture->metrics.count > TIMES_TRACKS || has_negatives(capture))
        return;
    const struct time_interval interval = series_interval(capture);
    for (uint32_t metric = 0; metric < capture->metrics.count; metric++) {
        const unsigned track = series_track(capture, metric);
        capture->metrics.items[metric].time_tracks = (uint8_t)(1U << track);
        for (uint32_t sample = 0; track == metric && sample < profile_sample_count(capture); sample++)
            if (profile_value(capture, sample, metric))
                times_add_spread(&capture->times, track, sample, interval,
                                 (uint64_t)profile_value(capture, sample, metric));
    }
    times_add_interval(&capture->times, interval); /* one in which nothing ran was recorded all the same */
    capture->times.is_series = true;
}

void series_settle(struct profile *sum)
{
    const struct times *times = &sum->times;
    bool differ = false;
    for (size_t i = 1; i < times->intervals.count; i++)
        differ |= times->intervals.items[i].start != times->intervals.items[0].start;
    if (times->is_series && !differ)
        times_free(&sum->times);
}

bool series_halve(struct times *times)
{
    const size_t count = times->intervals.count;
    if (count < 2)
        return false;
    struct times halved = {.is_series = true, .limit = times->limit};
    index_vec pairs = {0};
    for (size_t i = 0; i < count; i += 2) {
        const struct time_interval a = times->intervals.items[i],
                                   b = times->intervals.items[i + 1 < count ? i + 1 : i];
        vec_push(&pairs,
                 times_add_interval(&halved, (struct time_interval){a.start < b.start ? a.start : b.start,
                                                                    a.end > b.end ? a.end : b.end}));
    }
    for (unsigned track = 0; track < TIMES_TRACKS; track++) {
        struct idmap places = {0};
        VEC(struct time_event) joined = {0};
        vec_reserve(&joined, 1);
        for (size_t i = 0; i < times->tracks[track].count; i++) {
            const struct time_entry entry = times->tracks[track].items[i];
            const uint32_t pair = pairs.items[time_entry_tick(entry) / 2];
            const struct time_interval interval = halved.intervals.items[pair];
            const struct time_event event = times_event(times, entry);
            const uint32_t place = idmap_add(&places, idmap_pair(pair, event.sample), (uint32_t)joined.count);
            if (place == joined.count)
                vec_push(&joined,
                         (struct time_event){interval.start, interval.end - interval.start, 0, event.sample});
            joined.items[place].weight += event.weight;
        }
        for (size_t i = 0; i < joined.count; i++) {
            const struct time_event event = joined.items[i];
            times_add_spread(&halved, track, event.sample,
                             (struct time_interval){event.start, event.start + event.length}, event.weight);
        }
        vec_free(&joined);
        idmap_free(&places);
    }
    vec_free(&pairs);
    times_free(times);
    *times = halved;
    return true;
}

static int compare_starts(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const struct time_interval *)a)->start, ((const struct time_interval *)b)->start);
}

time_intervals series_covered(const struct times *times)
{
    time_intervals covered = {0};
    for (size_t i = 0; i < times->intervals.count; i++)
        vec_push(&covered, times->intervals.items[i]);
    vec_sort(&covered, compare_starts, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < covered.count; i++) {
        const struct time_interval next = covered.items[i];
        if (!kept || next.start > covered.items[kept - 1].end)
            covered.items[kept++] = next;
        else if (next.end > covered.items[kept - 1].end)
            covered.items[kept - 1].end = next.end;
    }
    covered.count = kept;
    return covered;
}

struct coverage series_coverage(const struct times *times, struct time_interval range)
{
    if (!times->is_series)
        return (struct coverage){range.end - range.start};
    struct coverage coverage = {.of_snapshots = true};
    time_intervals covered = series_covered(times);
    for (size_t i = 0; i < covered.count; i++) {
        const struct time_interval own = covered.items[i];
        const int64_t start = own.start > range.start ? own.start : range.start,
                      end = own.end < range.end ? own.end : range.end;
        coverage.nanos += end > start ? end - start : 0;
        coverage.of_snapshots &= own.end - own.start == 1;
    }
    vec_free(&covered);
    return coverage;
}
