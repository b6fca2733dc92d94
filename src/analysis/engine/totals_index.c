/* Adding up through the index, which holds the stacks as they were recorded. Hiding whole nodes changes no
 * other node's cum, so it serves that too. The few samples whose stacks change otherwise are scanned. */
#include "subtotal.h"

enum { LOOK_AHEAD = 16 };

struct adder {
    const struct result *result;
    size_t side;
    const struct task *task;
    const struct index *index;
    const bool *hidden; /* by node */
    bool keeps_all;
    atomic_size_t *next_block;
    struct subtotal *out;
};

/* Prefix sums over the kept samples of a block: each holds those before its place. */
struct prefixes {
    uint64_t *values, *counts;
    uint16_t *samples;
    uint32_t *recursion; /* not a sum: see index_range_count */
};

/* Returns the sample's innermost node that shows, or NONE if its stack has to be scanned. */
static uint32_t visible_leaf(const struct adder *adder, struct scan *scan, uint32_t sample, uint32_t leaf)
{
    const struct side *side = &adder->result->sides[adder->side];
    const bool is_reattached = side->table->inference.run_of && side_is_cut(side, sample);
    if (!is_reattached && !adder->hidden[leaf])
        return leaf;
    scan_move(scan, side->first_sample + sample);
    if (is_reattached)
        return NONE;
    const uint32_t frame = scan_leaf(scan);
    return side_is_own_frame(side, frame) ? NONE : side->node_of[frame];
}

static void add_flats(const struct adder *adder, const struct index_block *block, struct scan *scan,
                      struct subtotal *subtotal, const struct prefixes *prefixes)
{
    const struct side *side = &adder->result->sides[adder->side];
    const size_t metrics = side->profile->metrics.count;
    const uint32_t *order = adder->index->order + block->first, *leaves = adder->index->leaves + block->first;
    const int64_t *values = adder->index->values + block->first * metrics;
    uint64_t value = 0, count = 0;
    uint16_t samples = 0;
    for (uint32_t place = 0; place < block->count; place++) {
        if (place + LOOK_AHEAD < block->count) {
            __builtin_prefetch(subtotal->flats + leaves[place + LOOK_AHEAD]);
            if (!adder->keeps_all)
                __builtin_prefetch(side->standing + order[place + LOOK_AHEAD]);
        }
        const uint32_t sample = order[place];
        const struct sum weight = side_weight(side, values + place * metrics);
        const enum standing standing = adder->keeps_all ? SAMPLE_KEPT : side->standing[sample];
        if ((weight.value || scan->with_zeros) && standing != SAMPLE_ELSEWHERE &&
            subtotal_weigh(subtotal, weight, standing)) {
            const uint32_t leaf = visible_leaf(adder, scan, sample, leaves[place]);
            if (leaf == NONE) {
                subtotal_add_stack(subtotal, scan);
            } else {
                sum_add(&subtotal->flats[leaf], weight);
                value += (uint64_t)weight.value;
                count += (uint64_t)weight.count;
                samples++;
            }
        }
        prefixes->values[place + 1] = value;
        prefixes->samples[place + 1] = samples;
        if (subtotal->cum_counts)
            prefixes->counts[place + 1] = count;
    }
}

static uint64_t sum_over(const uint64_t *prefix, const struct index_range *range,
                         const struct index_range *end)
{
    uint64_t sum = 0;
    for (; range < end; range++)
        sum += prefix[range->end] - prefix[range->start];
    return sum;
}

static bool has_samples(const uint16_t *prefix, const struct index_range *range,
                        const struct index_range *end)
{
    while (range < end && prefix[range->end] == prefix[range->start])
        range++;
    return range < end;
}

static void add_cums(const struct adder *adder, const struct index_block *block, struct subtotal *subtotal,
                     const struct prefixes *prefixes)
{
    /* Otherwise a sum of zero means that there are no samples. */
    const bool may_cancel = subtotal->has_negatives || adder->result->summary.query.mean;
    for (size_t i = 0; i < block->lists.count; i++) {
        const struct index_list *list = &block->lists.items[i];
        const struct index_range *start = block->ranges + (i ? list[-1].end : 0),
                                 *end = block->ranges + list->end;
        const uint32_t node = list->entry >> ENTRY_SHIFT;
        if (adder->hidden[node])
            continue;
        const uint64_t value = sum_over(prefixes->values, start, end);
        if (!value && !(may_cancel && has_samples(prefixes->samples, start, end)))
            continue;
        struct passage *passage = &subtotal->passages[node];
        passage->seen |= list->entry & ENTRY_INLINED ? SEEN_INLINED : SEEN_PLAIN;
        if (list->entry & ENTRY_REPEAT) {
            passage->seen |= SEEN_TWICE;
            for (; passage->seen & RECURSION_COUNTS && start < end; start++)
                index_range_count(*start, prefixes->recursion);
            continue;
        }
        passage->cum += value;
        if (subtotal->cum_counts)
            subtotal->cum_counts[node] += sum_over(prefixes->counts, start, end);
    }
}

/* Leaves `recursion` zeroed for the next block. */
static int64_t recursive_value(const struct index_block *block, const struct prefixes *prefixes)
{
    uint64_t sum = 0;
    for (uint32_t place = 0, ranges = 0; place < block->count; place++) {
        const uint64_t size = magnitude((int64_t)(prefixes->values[place + 1] - prefixes->values[place]));
        ranges += prefixes->recursion[place];
        sum += size * (ranges != 0);
    }
    memset(prefixes->recursion, 0, (block->count + 1) * sizeof *prefixes->recursion);
    return (int64_t)sum;
}

static void add_blocks(void *argument)
{
    const struct adder *adder = argument;
    const size_t size = (adder->index->blocks.count ? adder->index->blocks.items[0].count : 0) + 1;
    const struct prefixes prefixes = {
        memory_zeroed(size, sizeof(uint64_t)), memory_zeroed(size, sizeof(uint64_t)),
        memory_zeroed(size, sizeof(uint16_t)), memory_zeroed(size, sizeof(uint32_t))};
    struct subtotal subtotal = subtotal_create(adder->result);
    struct scan scan;
    scan_begin_side(&scan, adder->result, adder->side, adder->task);
    for (size_t at;
         !task_cancelled(adder->task) && (at = (*adder->next_block)++) < adder->index->blocks.count;) {
        const struct index_block *block = &adder->index->blocks.items[at];
        add_flats(adder, block, &scan, &subtotal, &prefixes);
        if (!prefixes.samples[block->count])
            continue;
        add_cums(adder, block, &subtotal, &prefixes);
        subtotal.recursive += recursive_value(block, &prefixes);
    }
    scan_end(&scan);
    free(prefixes.recursion);
    free(prefixes.samples);
    free(prefixes.counts);
    free(prefixes.values);
    *adder->out = subtotal;
}

/* Returns which nodes are hidden; NULL if one is only in part. */
static bool *hidden_nodes(const struct result *result, const struct side *side)
{
    if (!(side->edits & FRAME_HIDDEN))
        return memory_zeroed(result->node_count, sizeof(bool));
    bool *frames = memory_resize(NULL, side->frame_count, sizeof *frames);
    for (uint32_t frame = 0; frame < side->frame_count; frame++)
        frames[frame] = side->frame_flags[frame] & FRAME_HIDDEN;
    frames[side_own_frame(side, FRAME_NO_STACK)] = false; /* no filter removes it */
    bool *nodes = side_whole_nodes(result, side, frames);
    free(frames);
    return nodes;
}

size_t subtotals_by_index(struct subtotal *subtotals, const struct result *result, size_t side,
                          const struct task *task)
{
    const struct side *own = &result->sides[side];
    const struct index *index = index_of_side(result, own);
    bool *hidden = index && !(own->edits & (FRAME_STARTS | FRAME_ENDS)) ? hidden_nodes(result, own) : NULL;
    if (!hidden)
        return 0;
    const size_t count = task_parts_for(own->profile->stacks.count / 4);
    const bool keeps_all = side_keeps_all(own);
    atomic_size_t next_block = 0;
    struct adder adders[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++)
        adders[i] = (struct adder){result, side, task, index, hidden, keeps_all, &next_block, subtotals + i};
    task_run_parts(add_blocks, adders, count, sizeof *adders);
    free(hidden);
    return count;
}
