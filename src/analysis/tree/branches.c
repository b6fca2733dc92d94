#include "branches.h"

/* Among callers a sample is flat all along its path, if the root was its leaf. */
static inline void count_path(const struct branches *branches, struct branch *branch,
                              const struct stored_path *path)
{
    const size_t side = sample_side(branches->result, path->sample);
    const bool ends_here = branch->depth + 1 == path->length;
    branch->has_children |= !ends_here;
    branch->size += magnitude(path->weight.value);
    sum_add(&branch->tally.cum[side], path->weight);
    const bool is_flat = branches->shape.callers ? path->root_is_leaf && branch->node != ALL_NODE : ends_here;
    if (is_flat)
        sum_add(&branch->tally.flat[side], path->weight);
    tally_count_run(branches->pool, &branch->tally, path->sample, path->weight, is_flat, true);
}

bool branches_create(struct branches *branches, struct result *result, struct tree_shape shape,
                     bool keeps_laps, const struct task *task)
{
    *branches =
        (struct branches){result_retain(result), shape, .child_of_node = memory_indexes(result->node_count)};
    branches->pool = run_pool_create(result);
    path_scan_begin(&branches->scan, result, NULL, NULL);
    path_tracer_init(&branches->tracer, result, shape);
    branches->part_count = path_store_fill(branches->parts, result, shape, keeps_laps, task);

    struct branch root = {shape.root, 0, NONE, NONE, .run_count = (uint32_t)branches->part_count};
    for (uint32_t index = 0; index < branches->part_count; index++) {
        const struct path_part *part = &branches->parts[index];
        vec_push(&branches->runs, (struct path_run){index, 0, (uint32_t)part->paths.count});
        for (size_t i = 0; i < part->paths.count; i++)
            count_path(branches, &root, &part->paths.items[i]);
    }
    vec_push(&branches->list, root);
    return !task_cancelled(task);
}

const uint32_t *branches_path_of(struct branches *branches, uint32_t sample)
{
    if (!branches->tracer.path.count || branches->scan.sample != sample)
        (void)path_trace_sample(&branches->tracer, &branches->scan, sample);
    return branches->tracer.path.items;
}

/* The path must not share that step. */
static uint32_t step_of(struct branches *branches, const struct path_part *part,
                        const struct stored_path *path, uint32_t depth)
{
    return part->steps.count ? part->steps.items[path->start + (depth - path->shared)]
                             : branches_path_of(branches, path->sample)[depth];
}

/* Paths that go on to one node. */
struct piece {
    uint32_t node;
    struct path_run run;
};

typedef VEC(struct piece) piece_list;

static struct branch *child_for(struct branches *branches, uint32_t parent, uint32_t depth, uint32_t node)
{
    if (branches->child_of_node[node] == NONE) {
        branches->child_of_node[node] = (uint32_t)branches->list.count;
        vec_push(&branches->list, (struct branch){node, depth, parent, NONE});
    }
    return &branches->list.items[branches->child_of_node[node]];
}

static void split_run(struct branches *branches, uint32_t parent, struct path_run run, piece_list *pieces)
{
    const struct path_part *part = &branches->parts[run.part];
    const struct stored_path *paths = part->paths.items;
    const uint32_t depth = branches->list.items[parent].depth + 1, end = run.first + run.count;
    for (uint32_t at = run.first; at < end;) {
        if (paths[at].length <= depth) {
            at++;
            continue;
        }
        const uint32_t first = at;
        struct branch *child = child_for(branches, parent, depth, step_of(branches, part, &paths[at], depth));
        struct branch counted = *child; /* a copy can stay in registers */
        do
            count_path(branches, &counted, &paths[at++]);
        while (at < end && paths[at].shared > depth);
        counted.run_count++;
        *child = counted;
        vec_push(pieces, (struct piece){child->node, {run.part, first, at - first}});
    }
}

static int compare_branches(const void *first, const void *second, void *context)
{
    const struct branch *a = first, *b = second;
    const struct result *result = context;
    return a->size != b->size ? ORDER(b->size, a->size)
                              : nodes_order_by_label(result->nodes, a->node, b->node);
}

void branches_split(struct branches *branches, uint32_t index)
{
    const struct branch parent = branches->list.items[index];
    if (parent.first_child != NONE)
        return;
    const uint32_t first = (uint32_t)branches->list.count;
    piece_list pieces = {0};
    for (uint32_t i = 0; parent.has_children && i < parent.run_count; i++)
        split_run(branches, index, branches->runs.items[parent.first_run + i], &pieces);
    struct branch *children = branches->list.items + first;
    const uint32_t count = (uint32_t)branches->list.count - first;
    branches->list.items[index].first_child = first;
    branches->list.items[index].child_count = count;
    qsort_r(children, count, sizeof *children, compare_branches, branches->result);

    if (branches->runs.count + pieces.count > UINT32_MAX)
        memory_exhausted();
    vec_reserve(&branches->runs, pieces.count);
    uint32_t *next_run = branches->child_of_node;
    for (uint32_t i = 0; i < count; i++) {
        next_run[children[i].node] = children[i].first_run = (uint32_t)branches->runs.count;
        branches->runs.count += children[i].run_count;
    }
    for (size_t i = 0; i < pieces.count; i++)
        branches->runs.items[next_run[pieces.items[i].node]++] = pieces.items[i].run;
    for (uint32_t i = 0; i < count; i++)
        next_run[children[i].node] = NONE;
    vec_free(&pieces);
}

void branches_free(struct branches *branches)
{
    for (size_t i = 0; i < branches->part_count; i++)
        path_part_free(&branches->parts[i]);
    path_tracer_free(&branches->tracer);
    scan_end(&branches->scan);
    run_pool_free(branches->pool);
    free(branches->child_of_node);
    vec_free(&branches->runs);
    vec_free(&branches->list);
    result_release(branches->result);
}
