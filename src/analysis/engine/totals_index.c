/* Adding up through the index, which holds the stacks as they were recorded. Hiding whole nodes changes no
 * other node's cum, so it serves that too. The few samples whose stacks change otherwise are scanned. */
#include "adding.h"

enum { LOOK_AHEAD = 16 };

struct adder {
    const struct result *result;
    size_t side;
    const struct task *task;
    const struct index *index;
    bool *hidden, *recursing; /* by node; the latter where that counts */
    bool keeps_all;
    atomic_size_t *next_block;
    struct subtotal *out;
};

/* What is added up of the kept samples. Their number tells a node whose values cancel from one that has none.
 */
enum { VALUES, COUNTS, SAMPLES, QUANTITIES };

struct sums {
    uint64_t *prefixes[QUANTITIES]; /* by place in the block; NULL for what is not needed */
    uint64_t *by_entry[QUANTITIES];
    uint32_t *recursions; /* by place in the block */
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

/* Adds the block's flats, and makes its prefix sums. Returns whether any sample is in them. */
static bool add_flats(const struct adder *adder, const struct index_block *block, struct scan *scan,
                      struct subtotal *subtotal, uint64_t *const *prefixes)
{
    const struct side side = adder->result->sides[adder->side]; /* a copy can stay in registers */
    const uint32_t *order = adder->index->order + block->first, *leaves = adder->index->leaves + block->first;
    uint64_t value = 0, count = 0, samples = 0;
    for (uint32_t place = 0; place < block->count; place++) {
        if (place + LOOK_AHEAD < block->count)
            __builtin_prefetch(subtotal->flats + leaves[place + LOOK_AHEAD]);
        const struct sum weight = side_placed_weight(&side, adder->index, block->first + place);
        const enum standing standing = adder->keeps_all ? SAMPLE_KEPT : side.standing[order[place]];
        if ((weight.value || scan->with_zeros) && standing != SAMPLE_ELSEWHERE &&
            subtotal_weigh(subtotal, weight, standing)) {
            const uint32_t leaf = visible_leaf(adder, scan, order[place], leaves[place]);
            if (leaf == NONE) {
                subtotal_add_stack(subtotal, scan);
            } else {
                sum_add(&subtotal->flats[leaf], weight);
                value += (uint64_t)weight.value;
                count += (uint64_t)weight.count;
                samples++;
            }
        }
        prefixes[VALUES][place + 1] = value;
        if (prefixes[COUNTS])
            prefixes[COUNTS][place + 1] = count;
        if (prefixes[SAMPLES])
            prefixes[SAMPLES][place + 1] = samples;
    }
    return samples > 0;
}

static int64_t recursive_value(const struct adder *adder, const struct index_block *block,
                               const struct sums *sums)
{
    const uint64_t *prefix = sums->prefixes[VALUES];
    index_block_count(block, block->first_repeat, adder->recursing, sums->recursions);
    uint64_t sum = 0;
    for (uint32_t place = 0; place < block->count; place++)
        sum += magnitude((int64_t)(prefix[place + 1] - prefix[place])) * (sums->recursions[place] != 0);
    return (int64_t)sum;
}

static void add_cums(const struct adder *adder, const struct sums *sums, struct subtotal *subtotal)
{
    static const uint32_t seen[] = {
        SEEN_PLAIN, [ENTRY_INLINED] = SEEN_INLINED, [ENTRY_REPEAT] = SEEN_PLAIN | SEEN_TWICE,
        [ENTRY_INLINED | ENTRY_REPEAT] = SEEN_INLINED | SEEN_TWICE};
    const uint64_t *values = sums->by_entry[VALUES], *counts = sums->by_entry[COUNTS];
    const uint64_t *presence = sums->by_entry[SAMPLES] ? sums->by_entry[SAMPLES] : values;
    for (size_t node = 0; node < adder->result->node_count; node++) {
        const size_t entry = node << ENTRY_SHIFT;
        if (adder->hidden[node])
            continue;
        for (size_t flags = 0; flags < COUNT_OF(seen); flags++)
            subtotal->passages[node].seen |= seen[flags] * (presence[entry | flags] != 0);
        subtotal->passages[node].cum += values[entry] + values[entry | ENTRY_INLINED];
        if (counts)
            subtotal->cum_counts[node] += counts[entry] + counts[entry | ENTRY_INLINED];
    }
}

static void add_blocks(void *argument)
{
    const struct adder *adder = argument;
    const struct result *result = adder->result;
    const struct index *index = adder->index;
    struct subtotal subtotal = subtotal_create(result);
    const bool needed[QUANTITIES] = {true, subtotal.cum_counts != NULL,
                                     index->has_negatives || result->summary.query.mean};
    struct sums sums = {.recursions = memory_resize(NULL, INDEX_BLOCK_SIZE + 1, sizeof *sums.recursions)};
    for (size_t i = 0; i < QUANTITIES; i++) {
        sums.prefixes[i] = needed[i] ? memory_zeroed(INDEX_BLOCK_SIZE + 1, sizeof(uint64_t)) : NULL;
        sums.by_entry[i] =
            needed[i] ? memory_zeroed((size_t)result->node_count << ENTRY_SHIFT, sizeof(uint64_t)) : NULL;
    }
    struct scan scan;
    scan_begin_side(&scan, result, adder->side, adder->task);
    for (size_t at; !task_cancelled(adder->task) && (at = (*adder->next_block)++) < index->blocks.count;) {
        const struct index_block *block = &index->blocks.items[at];
        if (!add_flats(adder, block, &scan, &subtotal, sums.prefixes))
            continue;
        subtotal.recursive += recursive_value(adder, block, &sums);
        for (size_t i = 0; i < QUANTITIES; i++)
            if (needed[i])
                index_block_sum(block, sums.prefixes[i], sums.by_entry[i]);
    }
    scan_end(&scan);
    add_cums(adder, &sums, &subtotal);
    for (size_t i = 0; i < QUANTITIES; i++) {
        free(sums.by_entry[i]);
        free(sums.prefixes[i]);
    }
    free(sums.recursions);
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

/* Takes over the adder's `hidden`. */
static void add_in_parts(struct adder adder, size_t count)
{
    const struct result *result = adder.result;
    atomic_size_t next_block = 0;
    adder.next_block = &next_block;
    adder.keeps_all = side_keeps_all(&result->sides[adder.side]);
    adder.recursing = memory_resize(NULL, result->node_count, sizeof *adder.recursing);
    for (uint32_t node = 0; node < result->node_count; node++)
        adder.recursing[node] = result->nodes[node].recursion_counts && !adder.hidden[node];
    struct adder adders[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++, adder.out++)
        adders[i] = adder;
    task_run_parts(add_blocks, adders, count, sizeof *adders);
    free(adder.recursing);
    free(adder.hidden);
}

struct subtotal subtotal_of_whole(const struct result *result, size_t side, const struct index *index,
                                  const struct task *task)
{
    struct subtotal subtotal = {0};
    add_in_parts((struct adder){result, side, task, index, memory_zeroed(result->node_count, sizeof(bool)),
                                .out = &subtotal},
                 1);
    return subtotal;
}

size_t subtotals_by_index(struct subtotal *subtotals, const struct result *result, size_t side,
                          const struct task *task)
{
    const struct side *own = &result->sides[side];
    const struct index *index = index_of_side(result, own);
    const bool serves = index && !(own->edits & (FRAME_STARTS | FRAME_ENDS));
    bool *hidden = serves ? hidden_nodes(result, own) : NULL;
    if (!hidden)
        return 0;
    const size_t count = task_parts_for(own->profile->stacks.count / 4);
    add_in_parts((struct adder){result, side, task, index, hidden, .out = subtotals}, count);
    return count;
}
