#include "replay.h"

/* A sound trace seldom needs a search for the next event. One that always does would take quadratic time. */
enum { SEARCH_ALLOWANCE = 10000000, SEARCH_PER_EVENT = 64, EVENTS_PER_CHECK = 1 << 16 };

/* A thread's next event, and where those after it are. */
struct lane {
    struct trace_event event;
    struct cursor rest;
    uint32_t thread, next_batch; /* the latter may be NONE */
};

struct replay {
    struct generation *generation;
    struct scheduler *scheduler;
    VEC(struct lane) lanes;
    uint32_t *later_batches; /* by batch: the next of its thread, or NONE */
    index_vec heap;          /* the lanes that have an event, earliest first */
    int64_t search_left;
};

static int64_t time_at(const struct replay *replay, size_t place)
{
    return replay->lanes.items[replay->heap.items[place]].event.time;
}

static void swap(struct replay *replay, size_t a, size_t b)
{
    const uint32_t lane = replay->heap.items[a];
    replay->heap.items[a] = replay->heap.items[b];
    replay->heap.items[b] = lane;
}

/* Moves an entry up past later ones, or with `to_top` past all. Returns its new place. */
static size_t rise(struct replay *replay, size_t place, bool to_top)
{
    for (; place && (to_top || time_at(replay, (place - 1) / 2) > time_at(replay, place));
         place = (place - 1) / 2)
        swap(replay, place, (place - 1) / 2);
    return place;
}

static void sink(struct replay *replay, size_t place)
{
    for (size_t earliest = place;; place = earliest) {
        for (size_t child = 2 * place + 1; child <= 2 * place + 2 && child < replay->heap.count; child++)
            if (time_at(replay, child) < time_at(replay, earliest))
                earliest = child;
        if (earliest == place)
            return;
        swap(replay, place, earliest);
    }
}

static bool has_more(const struct lane *lane)
{
    return lane->rest.left || lane->next_batch != NONE;
}

static bool advance(const struct replay *replay, struct lane *lane)
{
    if (!lane->rest.left) {
        const struct trace_batch *batch = &replay->generation->batches.items[lane->next_batch];
        lane->rest = generation_bytes(replay->generation, batch);
        lane->event.time = generation_nanos(replay->generation, batch->ticks);
        lane->next_batch = replay->later_batches[lane->next_batch];
    }
    return generation_next_event(replay->generation, &lane->rest, &lane->event);
}

static bool fill_lanes(struct replay *replay)
{
    struct idmap latest = {0}; /* batch, by thread */
    for (uint32_t batch = 0; batch < replay->generation->batches.count; batch++) {
        const uint32_t thread =
            scheduler_thread(replay->scheduler, replay->generation->batches.items[batch].thread);
        const uint32_t before = idmap_get(&latest, thread);
        idmap_set(&latest, thread, batch);
        replay->later_batches[batch] = NONE;
        if (before == NONE)
            vec_push(&replay->lanes, (struct lane){.thread = thread, .next_batch = batch});
        else
            replay->later_batches[before] = batch;
    }
    idmap_free(&latest);
    for (uint32_t lane = 0; lane < replay->lanes.count; lane++) {
        if (!advance(replay, &replay->lanes.items[lane]))
            return false;
        vec_push(&replay->heap, lane);
        rise(replay, lane, false);
    }
    return true;
}

static enum step try_lane(struct replay *replay, size_t place)
{
    struct lane *lane = &replay->lanes.items[replay->heap.items[place]];
    const enum step step = scheduler_step(replay->scheduler, lane->thread, &lane->event);
    if (step != STEP_TAKEN)
        return step;
    if (!has_more(lane)) {
        rise(replay, place, true);
        swap(replay, 0, --replay->heap.count);
        sink(replay, 0);
    } else if (!advance(replay, lane)) {
        return STEP_IMPOSSIBLE;
    } else if (rise(replay, place, false) == place) {
        sink(replay, place);
    }
    return STEP_TAKEN;
}

static int compare_lanes(const void *a, const void *b, void *lanes)
{
    const struct lane *all = lanes;
    return ORDER(all[*(const uint32_t *)a].event.time, all[*(const uint32_t *)b].event.time);
}

/* Takes the earliest event that can come next. */
static bool take_event(struct replay *replay)
{
    replay->search_left += SEARCH_PER_EVENT;
    enum step step = try_lane(replay, 0);
    if (step == STEP_TOO_EARLY) {
        replay->search_left -= (int64_t)replay->heap.count;
        vec_sort(&replay->heap, compare_lanes, replay->lanes.items);
    }
    for (size_t place = 1; step == STEP_TOO_EARLY && place < replay->heap.count; place++)
        step = try_lane(replay, place);
    return step == STEP_TAKEN && replay->search_left > 0;
}

bool replay_generation(struct generation *generation, struct scheduler *scheduler)
{
    struct replay replay = {generation, scheduler, .search_left = SEARCH_ALLOWANCE,
                            .later_batches = memory_zeroed(generation->batches.count, sizeof(uint32_t))};
    scheduler_begin_generation(scheduler, generation->number,
                               generation_nanos(generation, generation->first_ticks));
    bool ok = fill_lanes(&replay);
    for (size_t sample = 0, steps = 1; ok && (replay.heap.count || sample < generation->samples.count);
         steps++) {
        if (sample < generation->samples.count &&
            (!replay.heap.count || generation->samples.items[sample].time < time_at(&replay, 0)))
            scheduler_sample(scheduler, &generation->samples.items[sample++]);
        else
            ok = take_event(&replay);
        ok = ok && (steps % EVENTS_PER_CHECK || stream_check_limits(generation->context->stream));
    }
    vec_free(&replay.lanes);
    vec_free(&replay.heap);
    free(replay.later_batches);
    return ok;
}
