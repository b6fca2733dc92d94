/* Building a timeline. */
#include "analysis/engine/scan.h"
#include "store.h"

struct collector {
    struct timeline *timeline;
    const struct side *side;
    int64_t *totals; /* by set of labels, as is the next */
    bool *is_used;
};

static void collect(void *context, const struct timed_value *values, size_t count)
{
    const struct collector *collector = context;
    struct timeline_store *store = collector->timeline->store;
    vec_reserve(&store->values, count);
    for (const struct timed_value *timed = values; timed < values + count; timed++) {
        if (collector->side->standing[timed->sample] != SAMPLE_KEPT)
            continue;
        const uint32_t set = collector->side->profile->label_sets.items[timed->sample];
        collector->totals[set] += timed->value;
        collector->is_used[set] = true;
        collector->timeline->total += timed->value;
        store->values.items[store->values.count] = *timed;
        store->values.items[store->values.count++].lane = set;
    }
}

static void add_values(struct timeline *timeline, const struct side *side)
{
    struct timeline_store *store = timeline->store;
    const uint32_t sets = profile_label_set_count(side->profile);
    struct collector collector = {timeline, side, memory_zeroed(sets, sizeof(int64_t)),
                                  memory_zeroed(sets, sizeof(bool))};
    (void)timed_values_deal(side->profile, side->metric, collect, &collector);
    timeline->entries = store->values.count;
    uint32_t *lane_of = lanes_build(timeline, collector.totals, collector.is_used);
    for (size_t at = 0; at < store->values.count; at++) {
        struct timed_value *timed = &store->values.items[at];
        timed->lane = lane_of[timed->lane];
        if (at % TIMELINE_BLOCK_SIZE == 0)
            vec_push(&store->blocks, timed->interval);
        struct time_interval *block = &vec_last(&store->blocks);
        block->start = timed->interval.start < block->start ? timed->interval.start : block->start;
        block->end = timed->interval.end > block->end ? timed->interval.end : block->end;
    }
    free(lane_of);
    free(collector.is_used);
    free(collector.totals);
}

/* Every wait ends in the scheduler, so the user's function that waits says more. */
static uint32_t waiting_frame(struct scan *scan)
{
    scan_expand(scan);
    for (size_t i = 0; i < scan->depth; i++)
        if (!side_is_own_frame(scan->side, scan->frames[i]) &&
            !(scan->side->frame_flags[scan->frames[i]] & FRAME_FOREIGN))
            return scan->frames[i];
    return scan->frames[0];
}

static void add_leaves(struct timeline *timeline, const struct side *side, const struct task *task)
{
    uint32_t *leaves = timeline->store->leaves =
        memory_zeroed(profile_sample_count(side->profile), sizeof *leaves);
    struct scan scan;
    scan_begin_side(&scan, timeline->result, AFTER, task);
    scan.with_zeros = scan.without_stacks = true; /* a sample outside the range weighs nothing */
    while (scan_next(&scan))
        leaves[scan.sample] = side->node_of[timeline->is_of_waits ? waiting_frame(&scan) : scan_leaf(&scan)];
    scan_end(&scan);
}

static int compare_marks(const void *first, const void *second, void *context)
{
    (void)context;
    const struct timeline_mark *a = first, *b = second;
    const int order = ORDER(a->interval.start, b->interval.start);
    return order ? order : ORDER(b->interval.end, a->interval.end);
}

static void add_marks(struct timeline *timeline, const struct profile *profile)
{
    const struct times *times = &profile->times;
    for (size_t i = 0; i < times->marks.count; i++) {
        const struct time_interval own = times->marks.items[i].interval;
        if (own.start > times->last || own.end < times->first)
            continue;
        const struct time_interval interval = {own.start > times->first ? own.start - times->first : 0,
                                               own.end > times->last ? timeline->extent.end
                                                                     : own.end - times->first};
        vec_push(&timeline->marks,
                 (struct timeline_mark){interval, profile_text(profile, times->marks.items[i].name)});
    }
    vec_sort(&timeline->marks, compare_marks, NULL);
}

struct timeline *timeline_build(struct result *result, const struct task *task, struct error *error)
{
    const struct side *side = &result->sides[AFTER];
    if (!times_check(side->profile, side->metric, error))
        return NULL;
    struct timeline *timeline = memory_zeroed(1, sizeof *timeline);
    *timeline = (struct timeline){result_retain(result), profile_extent(side->profile),
                                  times_resolution(&side->profile->times),
                                  .store = memory_zeroed(1, sizeof *timeline->store)};
    timeline->is_of_waits =
        meaning_is_waiting(result->summary.meaning) || metric_has_waits(side->profile, side->metric);
    add_values(timeline, side);
    add_leaves(timeline, side, task);
    add_marks(timeline, side->profile);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    vec_free(&timeline->store->values);
    vec_free(&timeline->store->blocks);
    free(timeline->store->leaves);
    intern_free(&timeline->store->strings);
    free(timeline->store);
    vec_free(&timeline->lanes);
    vec_free(&timeline->groups);
    vec_free(&timeline->marks);
    result_release(timeline->result);
    free(timeline);
}

struct wanted_node {
    const struct side *side;
    uint32_t node;
};

static bool is_of_node(const void *context, size_t side, uint32_t frame)
{
    const struct wanted_node *wanted = context;
    return side == AFTER && wanted->side->node_of[frame] == wanted->node;
}

bool *timeline_samples_through(const struct timeline *timeline, uint32_t node, const struct task *task)
{
    const struct wanted_node wanted = {&timeline->result->sides[AFTER], node};
    const uint32_t count = profile_sample_count(wanted.side->profile);
    bool *samples = memory_zeroed(count, sizeof *samples);
    if (node == ALL_NODE)
        return memset(samples, true, count);
    struct scan scan;
    scan_begin(&scan, timeline->result, task);
    scan.with_zeros = scan.abridges = true;
    scan.marks_truncated = node == result_truncated_node(timeline->result);
    scan_narrow(&scan, is_of_node, &wanted);
    while (scan_next(&scan) && scan.side_index == AFTER)
        for (size_t i = 0; i < scan.depth; i++)
            samples[scan.sample] |= wanted.side->node_of[scan.frames[i]] == node;
    scan_end(&scan);
    return samples;
}
