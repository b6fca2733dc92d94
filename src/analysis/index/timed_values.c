#include "timed_values.h"

enum { BATCH_SIZE = 256, LOOK_AHEAD = 16 };

/* What a sample has yet to deal out. */
struct remainder {
    int64_t value;
    uint64_t weight;
};

struct dealer {
    const struct times *times;
    bool weighs_alike;
    struct remainder *remainders; /* by sample */
    void (*receive)(void *context, const struct timed_value *values, size_t count);
    void *context;
    struct timed_value batch[BATCH_SIZE];
    size_t count;
};

static void flush(struct dealer *dealer)
{
    dealer->receive(dealer->context, dealer->batch, dealer->count);
    dealer->count = 0;
}

static inline void give(struct dealer *dealer, struct timed_value timed)
{
    dealer->batch[dealer->count] = timed;
    dealer->count += timed.value != 0;
    if (dealer->count == BATCH_SIZE)
        flush(dealer);
}

static inline struct time_event event_at(const struct dealer *dealer, size_t track, size_t at)
{
    const struct time_entry *entries = dealer->times->tracks[track].items;
    if (at + LOOK_AHEAD < dealer->times->tracks[track].count)
        __builtin_prefetch(dealer->remainders +
                           (entries[at + LOOK_AHEAD].sample_and_shape >> TIME_SHAPE_BITS));
    struct time_event event = times_event(dealer->times, entries[at]);
    event.weight = dealer->weighs_alike ? 1 : event.weight;
    return event;
}

static void weigh_track(const struct dealer *dealer, size_t track)
{
    for (size_t at = 0, count = dealer->times->tracks[track].count; at < count; at++) {
        const struct time_event event = event_at(dealer, track, at);
        dealer->remainders[event.sample].weight += event.weight;
    }
}

static void deal_track(struct dealer *dealer, size_t track)
{
    for (size_t at = 0, count = dealer->times->tracks[track].count; at < count; at++) {
        const struct time_event event = event_at(dealer, track, at);
        struct remainder *left = &dealer->remainders[event.sample];
        const int64_t value = event.weight >= left->weight
                                  ? left->value
                                  : dithered_share(left->value, event.weight, left->weight, (uint32_t)at);
        left->value -= value;
        left->weight -= event.weight;
        const int64_t start = event.start - dealer->times->first;
        give(dealer,
             (struct timed_value){{start, start + (event.length ? event.length : 1)}, value, event.sample});
    }
}

int64_t timed_values_deal(const struct profile *profile, uint32_t metric,
                          void (*receive)(void *context, const struct timed_value *values, size_t count),
                          void *context)
{
    const struct metric *own = &profile->metrics.items[metric];
    const unsigned tracks = own->time_tracks ? own->time_tracks : 1;
    const uint32_t count = profile_sample_count(profile);
    struct dealer dealer = {&profile->times, own->counts_entries && !profile->times.is_coarse,
                            memory_resize(NULL, count, sizeof *dealer.remainders), receive, context};
    for (uint32_t sample = 0; sample < count; sample++)
        dealer.remainders[sample] = (struct remainder){profile_value(profile, sample, metric), 0};
    for (size_t track = 0; track < TIMES_TRACKS; track++)
        if (tracks >> track & 1)
            weigh_track(&dealer, track);
    for (size_t track = 0; track < TIMES_TRACKS; track++)
        if (tracks >> track & 1)
            deal_track(&dealer, track);
    uint64_t untimed = 0;
    for (uint32_t sample = 0; sample < count; sample++) {
        untimed += magnitude(dealer.remainders[sample].value);
        give(&dealer, (struct timed_value){profile_extent(profile), dealer.remainders[sample].value, sample});
    }
    flush(&dealer);
    free(dealer.remainders);
    return (int64_t)untimed;
}
