#include "flame_frames.h"

/* Frames with more samples are split at once, which leaves little for any zoom to do. */
enum { SPLIT_AHEAD = 4096, LOOK_AHEAD = 12 };

struct part {
    const struct flame *flame;
    struct scan scan;
    uint32_t index;
    struct flame_sample *samples;
    size_t count;
    void *paths;
};

static void trace_part(void *context)
{
    struct part part = *(struct part *)context; /* a copy, so that threads share no cache line */
    const bool is_short = part.flame->has_short_steps;
    struct path_tracer tracer;
    size_t steps = 0, capacity = 0;
    path_tracer_init(&tracer, part.flame->analysis, part.flame->shape);
    while (scan_next(&part.scan)) {
        if (!path_trace(&tracer, &part.scan))
            continue;
        const size_t length = tracer.path.count;
        if (steps + length > UINT32_MAX)
            memory_exhausted();
        part.paths =
            vec_grow(part.paths, &capacity, steps + length, is_short ? sizeof(uint16_t) : sizeof(uint32_t));
        for (size_t i = 0; i < length && is_short; i++)
            ((uint16_t *)part.paths)[steps + i] = (uint16_t)tracer.path.items[i];
        if (!is_short)
            memcpy((uint32_t *)part.paths + steps, tracer.path.items, length * sizeof(uint32_t));
        part.samples[part.count++] = (struct flame_sample){
            part.scan.sample, (uint32_t)steps, length & 0x7ffffff, part.index & 0xf, tracer.root_is_leaf};
        steps += length;
    }
    path_tracer_free(&tracer);
    *(struct part *)context = part;
}

static void trace_samples(struct flame *flame, const struct task *task)
{
    const size_t count = scan_part_count(flame->analysis);
    struct part parts[TASK_MAX_PARTS];
    struct scan whole;
    path_scan_begin(&(struct path_tracer){.analysis = flame->analysis, .shape = flame->shape}, &whole, task);
    vec_reserve(&flame->samples, (size_t)flame->analysis->sample_count + 1);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = (struct part){.flame = flame, .index = i};
        scan_begin_part(&parts[i].scan, &whole, i, count);
        parts[i].samples = flame->samples.items + parts[i].scan.next;
    }
    task_run_parts(trace_part, parts, count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        flame->paths[i] = parts[i].paths;
        memmove(flame->samples.items + flame->samples.count, parts[i].samples,
                parts[i].count * sizeof *parts[i].samples);
        flame->samples.count += parts[i].count;
        scan_end(&parts[i].scan);
    }
    scan_end(&whole);
}

static void count_sample(const struct flame *flame, struct flame_frame *frame,
                         const struct flame_sample *sample)
{
    const bool is_flat = flame->shape.callers
                             ? sample->root_is_leaf && frame->node != flame->analysis->all_node
                             : frame->depth + 1 == sample->length;
    const struct weight weight = sample_weight(flame->analysis, sample->sample);
    frame->count++;
    frame->size += magnitude(weight.sum.value);
    sum_add(&frame->tally.cum[weight.side], weight.sum);
    if (is_flat)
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
        next_nodes[at - parent.start] = depth < sample->length ? flame_step(flame, sample, depth) : NONE;
    }
    for (uint32_t at = parent.start; at < end; at++) {
        if (at + 2 * LOOK_AHEAD < end) {
            __builtin_prefetch(&flame->samples.items[flame->order[at + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(
                sample_values(flame->analysis, flame->samples.items[flame->order[at + LOOK_AHEAD]].sample));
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
    qsort_r(children, parent->child_count, sizeof *children, compare_frames, flame->analysis->nodes.items);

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

struct flame *flame_create(struct analysis *analysis, struct tree_shape shape, const struct task *task)
{
    struct flame *flame = memory_zeroed(1, sizeof *flame);
    flame->analysis = analysis_retain(analysis);
    flame->shape = shape;
    flame->has_short_steps = analysis->nodes.count <= UINT16_MAX;
    trace_samples(flame, task);
    const size_t count = flame->samples.count;
    flame->order = memory_indexes(count + 1);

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

    free(flame->order);
    vec_free(&flame->frames);
    vec_free(&flame->samples);
    for (size_t i = 0; i < TASK_MAX_PARTS; i++)
        free(flame->paths[i]);
    analysis_release(flame->analysis);
    free(flame);
}
