/* Building a grouping's index, from the stacks that a query without filters sees. */
#include "indexing.h"
#include "analysis/index/stack_order.h"
#include "scan.h"

/* Below this a scan takes a millisecond or two. */
enum { FRAMES_WORTH_INDEXING = 500000 };

static void add_samples(struct index_builder *builder, struct scan *scan)
{
    const uint32_t *node_of = scan->side->node_of;
    const uint8_t *flags = scan->side->frame_flags;
    while (scan_next(scan)) {
        for (uint32_t *frame = scan->frames; frame < scan->frames + scan->depth; frame++)
            *frame = node_of[*frame] << ENTRY_SHIFT | (flags[*frame] & FRAME_INLINED ? ENTRY_INLINED : 0);
        index_add(builder, scan->frames, scan->depth);
    }
}

static struct index *index_side(const struct result *result, const struct side *side, uint32_t block_size,
                                const struct task *task)
{
    const uint32_t count = profile_sample_count(side->profile);
    struct result plain = {.side_count = 1, .sample_count = count, .sides = {*side}};
    plain.sides->first_sample = plain.sides->edits = 0;
    plain.sides->frame_flags = side->table->flags;
    plain.sides->standing = memory_zeroed(count, sizeof *side->standing);
    uint32_t *order = memory_resize(NULL, count, sizeof *order);
    for (uint32_t sample = 0; sample < count; sample++)
        order[sample] = sample;
    stack_order_sort(order, count, 0, side->profile, FROM_ROOT, task);

    struct index_builder *builder = index_begin(order, result->node_count, block_size, count);
    struct scan scan;
    scan_begin_side(&scan, &plain, AFTER, task);
    scan.with_zeros = true;
    scan.samples = order;
    add_samples(builder, &scan);
    scan.samples = NULL;
    scan_end(&scan);
    free(plain.sides->standing);
    return index_end(builder);
}

static int compare_nodes(const void *first, const void *second, void *grouping)
{
    return nodes_order_by_label(((struct grouping *)grouping)->nodes.items, *(const uint32_t *)first,
                                *(const uint32_t *)second);
}

void indexing_run(const struct result *result, uint32_t block_size, const struct task *task)
{
    struct grouping *grouping = result->grouping;
    if (atomic_exchange(&grouping->index_is_claimed, true))
        return;
    struct grouping_index *index = memory_zeroed(1, sizeof *index);
    for (size_t side = 0; side < result->table->profile_count; side++)
        index->of_profile[side] = index_side(result, &result->sides[side], block_size, task);
    if (task_cancelled(task)) {
        grouping_index_free(index);
        grouping->index_is_claimed = false;
        return;
    }
    index->nodes_by_label = memory_resize(NULL, result->node_count, sizeof *index->nodes_by_label);
    for (uint32_t node = 0; node < result->node_count; node++)
        index->nodes_by_label[node] = node;
    qsort_r(index->nodes_by_label, result->node_count, sizeof *index->nodes_by_label, compare_nodes,
            grouping);
    grouping->index = index;
}

bool result_wants_index(const struct result *result)
{
    size_t frames = 0;
    for (size_t side = 0; side < result->table->profile_count; side++)
        frames += result->sides[side].profile->stacks.count;
    return frames >= FRAMES_WORTH_INDEXING && !result->summary.query.filters.noinlines &&
           !result->grouping->index_is_claimed;
}

void result_build_index(const struct result *result, const struct task *task)
{
    indexing_run(result, INDEX_BLOCK_SIZE, task);
}
