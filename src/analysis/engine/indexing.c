/* Building a grouping's index, from the stacks that a query without filters sees. */
#include "indexing.h"
#include "adding.h"
#include "analysis/index/stack_order.h"
#include "paths.h"

/* Below this a scan takes a millisecond or two. */
enum { FRAMES_WORTH_INDEXING = 500000 };

enum { METRICS_READY = 4 };

struct indexer {
    struct index *index;
    struct index_builder *builder;
    struct result plain; /* the one side, without its filters */
    bool reattaches;
    struct scan scan;
    struct path_tracer tracer;
};

/* Unlike totals, trees mark every cut stack. */
static void trace(struct indexer *indexer)
{
    struct scan *scan = &indexer->scan;
    const bool is_cut = side_is_cut(scan->side, scan->sample);
    if (is_cut) {
        scan->marks_truncated = true;
        indexer->plain.summary.query.reattach = indexer->reattaches;
        scan_expand(scan);
    }
    (void)path_trace(&indexer->tracer, scan);
    if (is_cut) {
        scan->marks_truncated = indexer->plain.summary.query.reattach = false;
        scan_expand(scan);
    }
}

static void add_sample(struct indexer *indexer, size_t place)
{
    struct index *index = indexer->index;
    struct scan *scan = &indexer->scan;
    const struct side *side = scan->side;
    const size_t metrics = side->profile->metrics.count;
    memcpy(index->values + place * metrics, side_values(side, scan->sample), metrics * sizeof *index->values);
    for (size_t metric = 0; metric < metrics; metric++)
        index->has_negatives |= index->values[place * metrics + metric] < 0;
    if (index->paths) {
        trace(indexer);
        index->paths[place] = (struct index_path){(uint16_t)path_shared(&indexer->tracer),
                                                  (uint16_t)indexer->tracer.path.count};
    }
    for (uint32_t *frame = scan->frames; frame < scan->frames + scan->depth; frame++)
        *frame = side->node_of[*frame] << ENTRY_SHIFT |
                 (side->frame_flags[*frame] & FRAME_INLINED ? ENTRY_INLINED : 0);
    index_add(indexer->builder, scan->frames, scan->depth);
}

static void add_up_in_advance(struct indexer *indexer, const struct task *task)
{
    struct result *plain = &indexer->plain;
    const struct profile *profile = plain->sides->profile;
    plain->summary.query.reattach = indexer->reattaches;
    plain->summary.comparing = true; /* so that it serves a comparison too */
    for (uint32_t metric = 0; metric < profile->metrics.count && metric < METRICS_READY &&
                              !profile->metrics.items[metric].overflows;
         metric++) {
        plain->sides->metric = metric;
        plain->sides->counter = metric_sample_counter(profile, metric);
        vec_push(&indexer->index->unfiltered, subtotal_of_whole(plain, AFTER, indexer->index, task));
    }
}

static struct index *index_side(const struct result *result, const struct side *side, uint32_t block_size,
                                const struct task *task)
{
    const uint32_t count = profile_sample_count(side->profile);
    struct index *index = memory_zeroed(1, sizeof *index);
    index->order = memory_resize(NULL, count, sizeof *index->order);
    for (uint32_t sample = 0; sample < count; sample++)
        index->order[sample] = sample;
    stack_order_sort(index->order, count, 0, side->profile, FROM_ROOT, task);
    index->values = memory_resize(NULL, side->profile->values.count, sizeof *index->values);
    if (side_deepest(side) < UINT16_MAX)
        index->paths = memory_resize(NULL, count, sizeof *index->paths);

    struct indexer indexer = {index, index_begin(index, result->node_count, block_size, count),
                              .plain = {.sides = {*side},
                                        .side_count = 1,
                                        .sample_count = count,
                                        .grouping = result->grouping,
                                        .routines = result->routines,
                                        .nodes = result->nodes,
                                        .node_count = result->node_count},
                              .reattaches = result->summary.query.reattach};
    struct side *plain = indexer.plain.sides;
    plain->first_sample = plain->edits = 0;
    plain->scale = 1;
    plain->ranged = plain->scaled = NULL;
    plain->negated = false;
    plain->frame_flags = side->table->flags;
    plain->standing = memory_zeroed(count, sizeof *plain->standing);
    path_tracer_init(&indexer.tracer, &indexer.plain, (struct tree_shape){.root = ALL_NODE});
    scan_begin_side(&indexer.scan, &indexer.plain, AFTER, task);
    indexer.scan.with_zeros = true;
    indexer.scan.samples = index->order;
    for (size_t place = 0; scan_next(&indexer.scan); place++)
        add_sample(&indexer, place);
    indexer.scan.samples = NULL;
    scan_end(&indexer.scan);
    path_tracer_free(&indexer.tracer);
    index_end(indexer.builder);
    add_up_in_advance(&indexer, task);
    free(plain->standing);
    return index;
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
