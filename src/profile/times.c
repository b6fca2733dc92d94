#include "ptui/profile/times.h"

#include <string.h>

/* Times are held within 142 years of the clock's start, so that a difference fits even when it is rounded. */
static const int64_t farthest = INT64_C(4500000000000000000);
static const uint64_t heaviest = (UINT64_C(1) << 48) - 1;

/* A table is not made coarser than this many ticks; it grows instead. */
enum { FEWEST_TICKS = 256 };

static int64_t within_reach(int64_t time)
{
    return time > farthest ? farthest : time < -farthest ? -farthest : time;
}

static struct time_entry entry_of(uint32_t sample, enum time_shape shape, int64_t tick, uint64_t weight)
{
    weight = weight > heaviest ? heaviest : weight ? weight : 1;
    return (struct time_entry){(uint64_t)(tick - TIME_LEAST_TICK) << TIME_WEIGHT_HIGH_BITS | weight >> 32,
                               (uint32_t)weight, sample << TIME_SHAPE_BITS | (uint32_t)shape};
}

/* Divides by 2 to the power `shift`, rounding down. */
static int64_t shifted(int64_t value, unsigned shift)
{
    return value >= 0 ? value >> shift : -((-value - 1) >> shift) - 1;
}

static void lengthen_ticks(struct times *times, unsigned more)
{
    for (size_t track = 0; track < TIMES_TRACKS; track++)
        for (size_t i = 0; i < times->tracks[track].count; i++) {
            struct time_entry *entry = &times->tracks[track].items[i];
            const struct time_event event = times_event(times, *entry);
            if (time_entry_shape(*entry) != TIME_SPREAD)
                *entry = entry_of(event.sample, time_entry_shape(*entry),
                                  shifted(time_entry_tick(*entry), more), event.weight);
        }
    times->shift += more;
}

/* Joins each entry that is within a tick to the one before it of its sample, if that is of the same tick. */
static void join_track(struct times *times, size_t track)
{
    struct time_entry *entries = times->tracks[track].items;
    index_vec latest = {0}; /* by sample */
    uint32_t kept = 0;
    for (size_t i = 0; i < times->tracks[track].count; i++) {
        const struct time_event event = times_event(times, entries[i]);
        const int64_t tick = time_entry_tick(entries[i]);
        if (time_entry_shape(entries[i]) == TIME_SPREAD || event.length > times_resolution(times)) {
            entries[kept++] = entries[i];
            continue;
        }
        while (latest.count <= event.sample)
            vec_push(&latest, NONE);
        uint32_t *place = &latest.items[event.sample];
        const bool is_near = *place != NONE && time_entry_tick(entries[*place]) == tick;
        const uint64_t sum = event.weight + (is_near ? times_event(times, entries[*place]).weight : 0);
        const bool joins = is_near && sum <= heaviest;
        *place = joins ? *place : kept++;
        entries[*place] = entry_of(event.sample, TIME_INSTANT, tick, joins ? sum : event.weight);
    }
    times->count -= times->tracks[track].count - kept;
    times->tracks[track].count = kept;
    vec_free(&latest);
}

static void coarsen(struct times *times, size_t limit)
{
    const int64_t span = times->last - times->first;
    /* With more ticks than entries, few would share one. */
    unsigned more = 0;
    while (span >> (times->shift + more) > (int64_t)limit)
        more++;
    for (;; more = 1) {
        lengthen_ticks(times, more);
        for (size_t track = 0; track < TIMES_TRACKS; track++)
            join_track(times, track);
        if (times->count <= limit / 2 || span >> (times->shift + 1) < FEWEST_TICKS)
            break;
    }
    times->is_coarse = true;
    times->limit = times->count > limit / 2 ? 2 * times->count : limit;
}

static void cover(struct times *times, int64_t first, int64_t last)
{
    if (!times->count)
        times->origin = times->first = times->last = first;
    times->first = first < times->first ? first : times->first;
    times->last = last > times->last ? last : times->last;
}

static int64_t tick_of(struct times *times, int64_t time)
{
    unsigned more = 0;
    while (shifted(time - times->origin, times->shift + more) < TIME_LEAST_TICK ||
           shifted(time - times->origin, times->shift + more) >= -TIME_LEAST_TICK)
        more++;
    if (more)
        lengthen_ticks(times, more);
    return shifted(time - times->origin, times->shift);
}

static void add(struct times *times, unsigned track, struct time_entry entry)
{
    vec_push(&times->tracks[track], entry);
    const size_t limit = times->limit ? times->limit : TIMES_USUAL_LIMIT;
    if (++times->count > limit)
        coarsen(times, limit);
}

void times_add_instant(struct times *times, unsigned track, uint32_t sample, int64_t time, uint64_t weight)
{
    time = within_reach(time);
    cover(times, time, time);
    add(times, track, entry_of(sample, TIME_INSTANT, tick_of(times, time), weight));
}

void times_add_lasting(struct times *times, unsigned track, uint32_t sample, struct time_interval interval)
{
    const int64_t start = within_reach(interval.start), end = within_reach(interval.end);
    if (end <= start) {
        times_add_instant(times, track, sample, start, 1);
    } else if ((uint64_t)(end - start) > heaviest) {
        times_add_spread(times, track, sample, interval, heaviest);
    } else {
        cover(times, start, end - 1);
        add(times, track, entry_of(sample, TIME_LASTING, tick_of(times, start), (uint64_t)(end - start)));
    }
}

uint32_t times_add_interval(struct times *times, struct time_interval interval)
{
    interval = (struct time_interval){within_reach(interval.start), within_reach(interval.end)};
    if (times->intervals.count && memcmp(&vec_last(&times->intervals), &interval, sizeof interval) == 0)
        return (uint32_t)times->intervals.count - 1;
    const uint32_t index = intern_add(&times->known_intervals, &interval, sizeof interval);
    if (index == times->intervals.count)
        vec_push(&times->intervals, interval);
    return index;
}

void times_add_spread(struct times *times, unsigned track, uint32_t sample, struct time_interval interval,
                      uint64_t weight)
{
    interval = (struct time_interval){within_reach(interval.start), within_reach(interval.end)};
    if (interval.end <= interval.start) {
        times_add_instant(times, track, sample, interval.start, weight);
        return;
    }
    cover(times, interval.start, interval.end - 1);
    add(times, track, entry_of(sample, TIME_SPREAD, times_add_interval(times, interval), weight));
}

static void add_copy(struct times *times, unsigned track, enum time_shape shape, struct time_event event)
{
    const struct time_interval interval = {event.start, event.start + event.length};
    if (shape == TIME_INSTANT)
        times_add_instant(times, track, event.sample, event.start, event.weight);
    else if (shape == TIME_LASTING)
        times_add_lasting(times, track, event.sample, interval);
    else
        times_add_spread(times, track, event.sample, interval, event.weight);
}

void times_add_all(struct times *times, const struct times *from, const uint32_t *sample_of, int64_t delay)
{
    for (size_t i = 0; from->is_series && i < from->intervals.count; i++)
        times_add_interval(times, from->intervals.items[i]);
    for (unsigned track = 0; track < TIMES_TRACKS; track++)
        for (size_t i = 0; i < from->tracks[track].count; i++) {
            struct time_event event = times_event(from, from->tracks[track].items[i]);
            event.sample = sample_of[event.sample];
            event.start = within_reach(event.start + within_reach(delay));
            event.length = event.length < farthest ? event.length : farthest;
            if (event.sample != NONE)
                add_copy(times, track, time_entry_shape(from->tracks[track].items[i]), event);
        }
    if (from->shift > times->shift)
        lengthen_ticks(times, from->shift - times->shift);
    times->is_coarse |= from->is_coarse;
    times->lacks_gaps |= from->lacks_gaps;
}

uint64_t times_bytes(const struct times *times)
{
    return times->count * sizeof(struct time_entry) + times->intervals.count * sizeof(struct time_interval) +
           times->marks.count * sizeof(struct time_mark);
}

void times_free(struct times *times)
{
    for (size_t track = 0; track < TIMES_TRACKS; track++)
        vec_free(&times->tracks[track]);
    vec_free(&times->intervals);
    intern_free(&times->known_intervals);
    vec_free(&times->marks);
    *times = (struct times){0};
}
