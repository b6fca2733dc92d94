#include "paths.h"

struct sighting {
    uint32_t stamp;    /* of the last path that the node stood on */
    uint32_t position; /* where it was last put there */
};

void path_tracer_init(struct path_tracer *tracer, const struct result *result, struct tree_shape shape)
{
    *tracer = (struct path_tracer){.result = result, .shape = shape};
    tracer->sightings = memory_zeroed(result->node_count, sizeof *tracer->sightings);
}

static void add_lap(struct path_tracer *tracer, uint32_t position)
{
    const uint32_t *via = tracer->path.items + position, length = (uint32_t)tracer->path.count - position;
    /* Loops inside the dropped one have lost their node. */
    while (tracer->laps.count && vec_last(&tracer->laps).position > position)
        tracer->laps.count--;
    bool named = false;
    for (size_t i = 0; i < length; i++)
        named |=
            !tracer->result->nodes[via[i]].unnamed && !tracer->result->nodes[via[i]].only_seems_to_recurse;
    if (!named)
        return;
    struct lap *last = tracer->laps.count ? &vec_last(&tracer->laps) : NULL;
    if (last && last->position == position && last->length == length &&
        memcmp(tracer->via.items + last->start, via, length * sizeof *via) == 0) {
        last->turns++;
        return;
    }
    vec_push(&tracer->laps, (struct lap){position, (uint32_t)tracer->via.count, length, 1});
    for (size_t i = 0; i < length; i++)
        vec_push(&tracer->via, via[i]);
}

/* A loop is dropped when it holds nothing new: when a node comes that already stands on the path at
 * or after the latest newcomer. A node stands there once at most, so its last position tells. */
static void collapse(struct path_tracer *tracer, const uint32_t *nodes, size_t count)
{
    struct sighting *sightings = tracer->sightings;
    const uint32_t stamp = ++tracer->stamp;
    uint32_t *path = tracer->path.items, length = 0, newcomer = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t node = nodes[i];
        const struct sighting sighting = sightings[node];
        if (sighting.stamp != stamp) {
            newcomer = length;
        } else if (sighting.position >= newcomer && sighting.position < length &&
                   path[sighting.position] == node) {
            tracer->path.count = length;
            if (tracer->keeps_laps)
                add_lap(tracer, sighting.position);
            length = sighting.position + 1;
            continue;
        }
        sightings[node] = (struct sighting){stamp, length};
        path[length++] = node;
    }
    tracer->path.count = length;
}

bool path_trace(struct path_tracer *tracer, const struct scan *scan)
{
    const struct result *result = tracer->result;
    const uint32_t root = tracer->shape.root, *node_of = scan->side->node_of, *frames = scan->frames;
    const size_t depth = scan->depth;
    tracer->path.count = tracer->laps.count = tracer->via.count = 0;
    vec_reserve(&tracer->path, depth + 1);
    uint32_t *nodes = tracer->path.items;
    nodes[0] = ALL_NODE;
    for (size_t i = 0; tracer->shape.callers && i < depth; i++)
        nodes[i + 1] = node_of[frames[i]];
    for (size_t i = 0; !tracer->shape.callers && i < depth; i++)
        nodes[depth - i] = node_of[frames[i]];
    size_t start = 0;
    while (start <= depth && nodes[start] != root)
        start++;
    tracer->root_is_leaf = start <= 1;
    for (size_t i = start; result->grouping->has_aliases && i <= depth; i++)
        nodes[i] = result->nodes[nodes[i]].alias;
    tracer->path.count = depth + 1 - start;
    if (tracer->shape.unfolded)
        memmove(nodes, nodes + start, tracer->path.count * sizeof *nodes);
    else
        collapse(tracer, nodes + start, tracer->path.count);
    return tracer->path.count > 0;
}

uint32_t path_shared(struct path_tracer *tracer)
{
    const index_vec *path = &tracer->path;
    index_vec *before = &tracer->before;
    const size_t most = path->count < before->count ? path->count : before->count;
    uint32_t shared = 0;
    while (shared < most && path->items[shared] == before->items[shared])
        shared++;
    before->count = shared;
    vec_reserve(before, path->count - shared);
    memcpy(before->items + shared, path->items + shared, (path->count - shared) * sizeof *path->items);
    before->count = path->count;
    return shared;
}

struct marked {
    const struct result *result;
    const bool *nodes;
};

static bool is_marked(const void *context, size_t side, uint32_t frame)
{
    const struct marked *marked = context;
    return marked->nodes[marked->result->sides[side].node_of[frame]];
}

void path_scan_begin(struct scan *scan, const struct result *result, const bool *nodes,
                     const struct task *task)
{
    scan_begin(scan, result, task);
    scan->marks_truncated = true;
    if (nodes)
        scan_narrow(scan, is_marked, &(struct marked){result, nodes});
}

void path_tracer_free(struct path_tracer *tracer)
{
    vec_free(&tracer->before);
    free(tracer->sightings);
    vec_free(&tracer->path);
    vec_free(&tracer->laps);
    vec_free(&tracer->via);
}
