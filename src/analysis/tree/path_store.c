#include "path_store.h"

static void store_laps(struct path_part *part, const struct path_tracer *tracer)
{
    for (size_t i = 0; i < tracer->laps.count; i++) {
        struct lap lap = tracer->laps.items[i];
        const uint32_t *via = tracer->via.items + lap.start;
        lap.start = (uint32_t)part->via.count;
        vec_push(&part->laps, (struct stored_lap){(uint32_t)part->paths.count, lap});
        for (size_t step = 0; step < lap.length; step++)
            vec_push(&part->via, via[step]);
    }
}

static void store_path(struct path_part *part, struct path_tracer *tracer, const struct scan *scan)
{
    const uint32_t *steps = tracer->path.items, length = (uint32_t)tracer->path.count;
    const uint32_t shared = path_shared(tracer);
    if (part->steps.count + length > UINT32_MAX || part->via.count > UINT32_MAX)
        memory_exhausted();
    vec_push(&part->paths, (struct stored_path){scan->weight, scan->sample, (uint32_t)part->steps.count,
                                                shared, length & INT32_MAX, tracer->root_is_leaf});
    vec_reserve(&part->steps, length - shared);
    memcpy(part->steps.items + part->steps.count, steps + shared, (length - shared) * sizeof *steps);
    part->steps.count += length - shared;
}

struct tracing {
    struct path_part *parts;
    struct tree_shape shape;
    bool keeps_laps;
};

static void trace_part(void *context, size_t index, struct scan *scan)
{
    const struct tracing *tracing = context;
    struct path_part part = {0};
    struct path_tracer tracer;
    path_tracer_init(&tracer, scan->result, tracing->shape);
    tracer.keeps_laps = tracing->keeps_laps;
    vec_reserve(&part.paths, scan->end - scan->next);
    while (scan_next(scan)) {
        if (!path_trace(&tracer, scan))
            continue;
        store_laps(&part, &tracer);
        store_path(&part, &tracer, scan);
    }
    path_tracer_free(&tracer);
    tracing->parts[index] = part;
}

static size_t trace_all(struct tracing tracing, const struct result *result, const struct task *task)
{
    bool *root = tracing.shape.root == ALL_NODE ? NULL : memory_zeroed(result->node_count, sizeof *root);
    if (root)
        root[tracing.shape.root] = true;
    struct scan whole;
    path_scan_begin(&whole, result, root, task);
    scan_sort(&whole, tracing.shape.callers);
    const size_t count = scan_in_parts(&whole, trace_part, &tracing);
    scan_end(&whole);
    free(root);
    return count;
}

static struct path_part copy_outlines(const struct result *result, const struct side *side)
{
    const struct index *index = index_of_side(result, side);
    const uint32_t count = profile_sample_count(side->profile);
    const bool keeps_all = side_keeps_all(side);
    struct path_part part = {0};
    vec_reserve(&part.paths, count);
    uint32_t shared = 0;
    for (uint32_t place = 0; place < count; place++) {
        const struct index_path path = index->paths[place];
        const struct sum weight = side_placed_weight(side, index, place);
        shared = path.shared < shared ? path.shared : shared;
        if ((!weight.value && !result->summary.query.mean) ||
            (!keeps_all && side->standing[index->order[place]] != SAMPLE_KEPT))
            continue;
        part.paths.items[part.paths.count++] = (struct stored_path){
            weight, side->first_sample + index->order[place], .shared = shared, .length = path.length};
        shared = UINT32_MAX;
    }
    return part;
}

size_t path_store_fill(struct path_part *parts, const struct result *result, struct tree_shape shape,
                       bool keeps_laps, const struct task *task)
{
    bool is_indexed = shape.root == ALL_NODE && !shape.callers && !shape.unfolded && !keeps_laps;
    for (const struct side *side = result->sides; side < result->sides + result->side_count; side++)
        is_indexed =
            is_indexed && !side->edits && index_of_side(result, side) && index_of_side(result, side)->paths;
    if (!is_indexed)
        return trace_all((struct tracing){parts, shape, keeps_laps}, result, task);
    for (size_t side = 0; side < result->side_count; side++)
        parts[side] = copy_outlines(result, &result->sides[side]);
    return result->side_count;
}

void path_part_free(struct path_part *part)
{
    vec_free(&part->paths);
    vec_free(&part->steps);
    vec_free(&part->laps);
    vec_free(&part->via);
}
