#include "flame_frames.h"

/* Frames with more samples are split at once, which leaves little for any zoom to do. */
enum { SPLIT_AHEAD = 4096, STEPS_PER_SAMPLE = 32 };

struct part {
    const struct flame *flame;
    const struct task *task;
    uint32_t first, end;
    struct flame_sample *samples;
    size_t count;
    index_vec paths;
};

static void trace_part(void *context)
{
    struct part *part = context;
    struct path_tracer tracer;
    struct scan scan;
    index_vec paths = {0};
    size_t count = 0;
    path_tracer_init(&tracer, part->flame->analysis, part->flame->shape);
    path_scan_begin(&tracer, &scan, part->task);
    scan.next = part->first;
    scan.end = part->end;
    while (scan_next(&scan)) {
        if (!path_trace(&tracer, &scan))
            continue;
        vec_reserve(&paths, tracer.path.count);
        memcpy(paths.items + paths.count, tracer.path.items, tracer.path.count * sizeof *paths.items);
        paths.count += tracer.path.count;
        part->samples[count++] = (struct flame_sample){NULL, scan.weight, (uint32_t)tracer.path.count,
                                                       (uint8_t)scan.side_index, tracer.root_is_leaf};
    }
    scan_end(&scan);
    path_tracer_free(&tracer);
    part->paths = paths;
    part->count = count;
}

static void trace_samples(struct flame *flame, const struct task *task)
{
    const uint64_t total = flame->analysis->sample_count;
    const size_t count = task_parts_for(total * STEPS_PER_SAMPLE);
    struct part parts[TASK_MAX_PARTS];
    vec_reserve(&flame->samples, total + 1);
    for (size_t i = 0; i < count; i++) {
        const uint32_t first = (uint32_t)(total * i / count), end = (uint32_t)(total * (i + 1) / count);
        parts[i] = (struct part){flame, task, first, end, flame->samples.items + first};
    }
    task_run_parts(trace_part, parts, count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *path = flame->paths[i] = parts[i].paths.items;
        for (size_t at = 0; at < parts[i].count; at++) {
            struct flame_sample sample = parts[i].samples[at];
            sample.path = path;
            path += sample.length;
            flame->samples.items[flame->samples.count++] = sample;
        }
    }
}

static void count_sample(const struct flame *flame, struct flame_frame *frame,
                         const struct flame_sample *sample)
{
    const bool is_flat = flame->shape.callers
                             ? sample->root_is_leaf && frame->node != flame->analysis->all_node
                             : frame->depth + 1 == sample->length;
    frame->count++;
    frame->size += magnitude(sample->weight.value);
    sum_add(&frame->tally.cum[sample->side], sample->weight);
    if (is_flat)
        sum_add(&frame->tally.flat[sample->side], sample->weight);
}

static int compare_frames(const void *first, const void *second, void *context)
{
    const struct flame_frame *a = first, *b = second;
    const struct node *nodes = context;
    return a->size != b->size ? ORDER(b->size, a->size) : strcmp(nodes[a->node].label, nodes[b->node].label);
}

static void add_children(struct flame *flame, uint32_t index)
{
    const struct flame_frame parent = flame->frames.items[index];
    const uint32_t depth = parent.depth + 1, end = parent.start + parent.count;
    /* A loop of its own, so that its cache misses overlap. */
    for (uint32_t at = parent.start; at < end; at++) {
        const struct flame_sample *sample = &flame->samples.items[flame->order[at]];
        flame->next_nodes[at] = depth < sample->length ? sample->path[depth] : NONE;
    }
    for (uint32_t at = parent.start; at < end; at++) {
        const uint32_t node = flame->next_nodes[at];
        if (node == NONE)
            continue;
        if (flame->child_of_node[node] == NONE) {
            flame->child_of_node[node] = (uint32_t)flame->frames.count;
            vec_push(&flame->frames, (struct flame_frame){node, depth, index, NONE});
        }
        count_sample(flame, &flame->frames.items[flame->child_of_node[node]],
                     &flame->samples.items[flame->order[at]]);
    }
}

void flame_split(struct flame *flame, uint32_t index)
{
    if (flame->frames.items[index].first_child != NONE)
        return;
    const uint32_t first = (uint32_t)flame->frames.count;
    add_children(flame, index);
    struct flame_frame *parent = &flame->frames.items[index], *children = flame->frames.items + first;
    parent->first_child = first;
    parent->child_count = (uint32_t)flame->frames.count - first;
    qsort_r(children, parent->child_count, sizeof *children, compare_frames, flame->analysis->nodes.items);

    /* Each child's samples come together, and last those that end here. */
    uint32_t *places = flame->child_of_node, next = parent->start;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        places[children[i].node] = children[i].start = next;
        next += children[i].count;
    }
    for (uint32_t at = parent->start; at < parent->start + parent->count; at++)
        flame->spare_order[flame->next_nodes[at] == NONE ? next++ : places[flame->next_nodes[at]]++] =
            flame->order[at];
    memcpy(flame->order + parent->start, flame->spare_order + parent->start,
           parent->count * sizeof *flame->order);
    for (uint32_t i = 0; i < parent->child_count; i++)
        places[children[i].node] = NONE;
}

/* Depth first, while the samples are still in the cache. */
static void split_ahead(struct flame *flame, const struct task *task)
{
    index_vec pending = {0};
    vec_push(&pending, FLAME_ROOT);
    while (pending.count && !task_cancelled(task)) {
        const uint32_t index = pending.items[--pending.count];
        flame_split(flame, index);
        const struct flame_frame *frame = &flame->frames.items[index];
        for (uint32_t child = frame->first_child; child < frame->first_child + frame->child_count; child++)
            if (flame->frames.items[child].count > SPLIT_AHEAD)
                vec_push(&pending, child);
    }
    vec_free(&pending);
}

struct flame *flame_create(struct analysis *analysis, struct tree_shape shape, const struct task *task)
{
    struct flame *flame = memory_zeroed(1, sizeof *flame);
    flame->analysis = analysis_retain(analysis);
    flame->shape = shape;
    trace_samples(flame, task);
    const size_t count = flame->samples.count;
    flame->order = memory_indexes(count + 1);
    flame->spare_order = memory_indexes(count + 1);
    flame->next_nodes = memory_indexes(count + 1);
    flame->child_of_node = memory_indexes(analysis->nodes.count);
    struct flame_frame root = {shape.root, 0, NONE, NONE};
    for (uint32_t sample = 0; sample < count; sample++) {
        flame->order[sample] = sample;
        count_sample(flame, &root, &flame->samples.items[sample]);
    }
    vec_push(&flame->frames, root);
    split_ahead(flame, task);
    if (!task_cancelled(task))
        return flame;
    flame_free(flame);
    return NULL;
}

uint32_t flame_node(const struct flame *flame, uint32_t frame)
{
    return flame->frames.items[frame].node;
}

uint32_t flame_parent(const struct flame *flame, uint32_t frame)
{
    return flame->frames.items[frame].parent;
}

struct figures flame_figures(const struct flame *flame, uint32_t frame)
{
    return figures_of(flame->analysis, &flame->frames.items[frame].tally);
}

void flame_free(struct flame *flame)
{
    if (!flame)
        return;
    free(flame->child_of_node);
    free(flame->next_nodes);
    free(flame->spare_order);
    free(flame->order);
    vec_free(&flame->frames);
    vec_free(&flame->samples);
    for (size_t i = 0; i < TASK_MAX_PARTS; i++)
        free(flame->paths[i]);
    analysis_release(flame->analysis);
    free(flame);
}
