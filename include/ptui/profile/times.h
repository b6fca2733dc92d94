/* When the samples happened. Equal stacks stay one sample, and this table beside them has an entry for each
 * time that one was seen. An entry stands for the share of its sample's values that its weight has among the
 * sample's entries, so the table stays true when values are scaled or metrics dropped. */
#ifndef PTUI_PROFILE_TIMES_H
#define PTUI_PROFILE_TIMES_H

#include <stdbool.h>

#include "ptui/base/intern.h"
#include "ptui/base/vec.h"

/* Past this many entries, those of a sample that lie close together become one. */
enum { TIMES_USUAL_LIMIT = 8000000 };

/* Metrics whose values are not in proportion within a sample need a track each. Most profiles use only 0. */
enum { TIMES_TRACKS = 8 };

/* The bit of a track that a reader can leave empty, for a metric that has no times among those that have. */
enum { TIMES_EMPTY_TRACK = 1 << (TIMES_TRACKS - 1) };

enum time_shape {
    TIME_INSTANT,
    TIME_LASTING, /* its weight is its length in nanoseconds */
    TIME_SPREAD,  /* evenly over one of the table's `intervals` */
};

/* Read it through times_event. */
struct time_entry {
    uint64_t tick_and_weight;  /* 48 bits of ticks, then the weight's upper 16 */
    uint32_t weight;           /* its lower 32 */
    uint32_t sample_and_shape; /* 30 bits, then 2 */
};

/* In nanoseconds by the source's own clock, up to but not including `end`. */
struct time_interval {
    int64_t start, end;
};

/* Something that the runtime did for a while, such as collecting garbage. */
struct time_mark {
    struct time_interval interval;
    uint32_t name; /* text */
};

/* Zeroed, it is empty. */
struct times {
    VEC(struct time_entry) tracks[TIMES_TRACKS]; /* each in the order of adding */
    VEC(struct time_interval) intervals;
    struct intern known_intervals; /* the same, to find them by */
    VEC(struct time_mark) marks;
    size_t count;        /* of entries, in all tracks */
    size_t limit;        /* on that count; 0 for the usual one */
    int64_t first, last; /* the earliest and the latest nanosecond that an entry covers */
    int64_t origin;      /* the time of tick 0 */
    unsigned shift;      /* a tick is 2 to this power nanoseconds */
    bool is_coarse;      /* entries were joined, so their number no longer counts samples */
    bool is_series;      /* of captures, each an interval by the wall clock; nothing is known between them */
    bool lacks_gaps;     /* the source gives only an order and lengths, so entries stand end to end */
};

/* An entry, unpacked. */
struct time_event {
    int64_t start, length; /* an instant has no length */
    uint64_t weight;       /* never 0 */
    uint32_t sample;
};

/* Records that the sample was seen at `time`, with a weight in proportion to the values that it got then. */
void times_add_instant(struct times *times, unsigned track, uint32_t sample, int64_t time, uint64_t weight);

/* The same for a sample whose value is the time that it lasted, such as a wait. */
void times_add_lasting(struct times *times, unsigned track, uint32_t sample, struct time_interval interval);

/* Returns the index of the interval, adding it if it is new. */
uint32_t times_add_interval(struct times *times, struct time_interval interval);

/* As times_add_instant, for values that are known only to be from within `interval`, as those of a whole
 * capture are. */
void times_add_spread(struct times *times, unsigned track, uint32_t sample, struct time_interval interval,
                      uint64_t weight);

/* Adds the entries of `from`, `delay` later, to the samples that `sample_of` gives for its own. Those for
 * which that is NONE are left out. */
void times_add_all(struct times *times, const struct times *from, const uint32_t *sample_of, int64_t delay);

/* Returns the nanoseconds to which times are rounded down. */
static inline int64_t times_resolution(const struct times *times)
{
    return INT64_C(1) << times->shift;
}

enum { TIME_TICK_BITS = 48, TIME_WEIGHT_HIGH_BITS = 16, TIME_SHAPE_BITS = 2 };

/* Ticks are stored from this one up, since a time may come before the first that was added. */
#define TIME_LEAST_TICK (-(INT64_C(1) << (TIME_TICK_BITS - 1)))

static inline enum time_shape time_entry_shape(struct time_entry entry)
{
    return (enum time_shape)(entry.sample_and_shape & ((1U << TIME_SHAPE_BITS) - 1));
}

static inline int64_t time_entry_tick(struct time_entry entry)
{
    return (int64_t)(entry.tick_and_weight >> TIME_WEIGHT_HIGH_BITS) + TIME_LEAST_TICK;
}

static inline struct time_event times_event(const struct times *times, struct time_entry entry)
{
    const uint64_t weight = (entry.tick_and_weight & UINT16_MAX) << 32 | entry.weight;
    const uint32_t sample = entry.sample_and_shape >> TIME_SHAPE_BITS;
    const int64_t tick = time_entry_tick(entry);
    if (time_entry_shape(entry) == TIME_SPREAD) {
        const struct time_interval interval = times->intervals.items[tick];
        return (struct time_event){interval.start, interval.end - interval.start, weight, sample};
    }
    const int64_t start = times->origin + tick * times_resolution(times);
    return (struct time_event){start < times->first ? times->first : start,
                               time_entry_shape(entry) == TIME_LASTING ? (int64_t)weight : 0, weight, sample};
}

/* Returns the bytes that the table holds. */
uint64_t times_bytes(const struct times *times);

/* Leaves the table empty. */
void times_free(struct times *times);

#endif
