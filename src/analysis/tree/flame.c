/* Building a flame: tracing every sample's path, and splitting frames into their children. */
#include <string.h>

#include "flame_frames.h"

/* Frames with more samples are split at once, which leaves little for any zoom to do. */
enum { SPLIT_AHEAD = 4096, LOOK_AHEAD = 12 };

struct tracing {
    struct flame *flame;
    struct {
        size_t start, count; /* in the flame's samples */
    } parts[TASK_MAX_PARTS];
};

static void add_path(struct flame_paths *paths, const index_vec *path, bool has_short_steps)
{
    if (paths->count + path->count > UINT32_MAX)
        memory_exhausted();
    paths->steps = vec_grow(paths->steps, &paths->capacity, paths->count + path->count,
                            has_short_steps ? sizeof(uint16_t) : sizeof(uint32_t));
    if (has_short_steps) {
        uint16_t *steps = (uint16_t *)paths->steps + paths->count;
        for (size_t i = 0; i < path->count; i++)
            steps[i] = (uint16_t)path->items[i];
    } else {
        memcpy((uint32_t *)paths->steps + paths->count, path->items, path->count * sizeof *path->items);
    }
    paths->count += path->count;
}

static void trace_part(void *context, size_t part, struct scan *scan)
{
    struct tracing *tracing = context;
    struct flame *flame = tracing->flame;
    const size_t start = scan->next;
    size_t end = start;
    struct flame_paths paths = {0};
    struct path_tracer tracer;
    path_tracer_init(&tracer, flame->result, flame->shape);
    while (scan_next(scan)) {
        if (!path_trace(&tracer, scan))
            continue;
        flame->samples.items[end++] =
            (struct flame_sample){scan->sample & FLAME_MOST_SAMPLES, part & FLAME_NO_PART,
                                  tracer.root_is_leaf, (uint32_t)paths.count};
        add_path(&paths, &tracer.path, flame->has_short_steps);
    }
    path_tracer_free(&tracer);
    flame->paths[part] = paths;
    tracing->parts[part].start = start;
    tracing->parts[part].count = end - start;
}

static void trace_samples(struct flame *flame, const struct task *task)
{
    if (flame->result->sample_count > FLAME_MOST_SAMPLES)
        memory_exhausted();
    struct tracing tracing = {flame};
    struct scan whole;
    path_scan_begin(&whole, flame->result, flame->shape, task);
    vec_reserve(&flame->samples, (size_t)flame->result->sample_count + 1);
    const size_t count = scan_in_parts(&whole, trace_part, &tracing);
    scan_end(&whole);
    for (size_t i = 0; i < count; i++) {
        memmove(flame->samples.items + flame->samples.count, flame->samples.items + tracing.parts[i].start,
                tracing.parts[i].count * sizeof *flame->samples.items);
        flame->samples.count += tracing.parts[i].count;
    }
    flame->samples.items[flame->samples.count] = (struct flame_sample){.part = FLAME_NO_PART};
}

static void count_sample(const struct flame *flame, struct flame_frame *frame,
                         const struct flame_sample *sample)
{
    const struct weight weight = sample_weight(flame->result, sample->sample);
    frame->count++;
    frame->size += magnitude(weight.sum.value);
    sum_add(&frame->tally.cum[weight.side], weight.sum);
    if (path_is_flat(flame->result, flame->shape, frame->node, sample->root_is_leaf,
                     frame->depth + 1 == flame_length(flame, sample)))
        sum_add(&frame->tally.flat[weight.side], weight.sum);
}

static int compare_frames(const void *first, const void *second, void *context)
{
    const struct flame_frame *a = first, *b = second;
    const struct node *nodes = context;
    return a->size != b->size ? ORDER(b->size, a->size) : strcmp(nodes[a->node].label, nodes[b->node].label);
}

/* Returns the node that each of the frame's samples goes on to, or NONE. */
static uint32_t *add_children(struct flame *flame, uint32_t index)
{
    const struct flame_frame parent = flame->frames.items[index];
    const uint32_t depth = parent.depth + 1, end = parent.start + parent.count;
    uint32_t *next_nodes = memory_resize(NULL, parent.count, sizeof *next_nodes);
    /* A loop of its own, so that its cache misses overlap. */
    for (uint32_t at = parent.start; at < end; at++) {
        const struct flame_sample *sample = &flame->samples.items[flame->order[at]];
        next_nodes[at - parent.start] =
            depth < flame_length(flame, sample) ? flame_step(flame, sample, depth) : NONE;
    }
    for (uint32_t at = parent.start; at < end; at++) {
        if (at + 2 * LOOK_AHEAD < end) {
            __builtin_prefetch(&flame->samples.items[flame->order[at + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(
                sample_values(flame->result, flame->samples.items[flame->order[at + LOOK_AHEAD]].sample));
        }
        const uint32_t node = next_nodes[at - parent.start];
        if (node == NONE)
            continue;
        if (flame->child_of_node[node] == NONE) {
            flame->child_of_node[node] = (uint32_t)flame->frames.count;
            vec_push(&flame->frames, (struct flame_frame){node, depth, index, NONE});
        }
        count_sample(flame, &flame->frames.items[flame->child_of_node[node]],
                     &flame->samples.items[flame->order[at]]);
    }
    return next_nodes;
}

void flame_split(struct flame *flame, uint32_t index)
{
    if (flame->frames.items[index].first_child != NONE)
        return;
    const uint32_t first = (uint32_t)flame->frames.count;
    uint32_t *next_nodes = add_children(flame, index);
    struct flame_frame *parent = &flame->frames.items[index], *children = flame->frames.items + first;
    parent->first_child = first;
    parent->child_count = (uint32_t)flame->frames.count - first;
    qsort_r(children, parent->child_count, sizeof *children, compare_frames, flame->result->nodes.items);

    /* Each child's samples come together, and last those that end here. */
    uint32_t *places = flame->child_of_node, next = parent->start;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        places[children[i].node] = children[i].start = next;
        next += children[i].count;
    }
    uint32_t *before = memory_resize(NULL, parent->count, sizeof *before);
    memcpy(before, flame->order + parent->start, parent->count * sizeof *before);
    for (uint32_t i = 0; i < parent->count; i++)
        flame->order[next_nodes[i] == NONE ? next++ : places[next_nodes[i]]++] = before[i];
    free(before);
    free(next_nodes);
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

struct flame *flame_create(struct result *result, struct tree_shape shape, const struct task *task)
{
    struct flame *flame = memory_zeroed(1, sizeof *flame);
    flame->result = result_retain(result);
    flame->shape = shape;
    flame->has_short_steps = result->nodes.count <= UINT16_MAX;
    trace_samples(flame, task);
    const size_t count = flame->samples.count;
    flame->order = memory_resize(NULL, count, sizeof *flame->order);
    flame->child_of_node = memory_indexes(result->nodes.count);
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
    return figures_of(flame->result, &flame->frames.items[frame].tally);
}

void flame_free(struct flame *flame)
{
    if (!flame)
        return;
    free(flame->child_of_node);
    free(flame->order);
    vec_free(&flame->frames);
    vec_free(&flame->samples);
    for (size_t i = 0; i < TASK_MAX_PARTS; i++)
        free(flame->paths[i].steps);
    result_release(flame->result);
    free(flame);
}
