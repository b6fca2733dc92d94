#include "paths.h"

struct sighting {
    uint64_t stamp;    /* of the last path that the node stood on */
    uint32_t position; /* where it was last put there */
};

void path_tracer_init(struct path_tracer *tracer, const struct result *result, struct tree_shape shape)
{
    *tracer = (struct path_tracer){.result = result, .shape = shape};
    tracer->sightings = memory_zeroed(result->nodes.count, sizeof *tracer->sightings);
}

struct root {
    const struct result *result;
    uint32_t node;
};

static bool is_root_frame(const void *context, size_t side, uint32_t frame)
{
    const struct root *root = context;
    return root->result->sides[side].node_of[frame] == root->node;
}

void path_scan_begin(struct scan *scan, const struct result *result, struct tree_shape shape,
                     const struct task *task)
{
    scan_begin(scan, result, task);
    scan->marks_truncated = true;
    if (shape.root != result->all_node)
        scan_narrow(scan, is_root_frame, &(struct root){result, shape.root});
}

/* Cuts the path back to `position`, and remembers the loop that this drops. */
static void go_back(struct path_tracer *tracer, uint32_t position)
{
    const struct node *nodes = tracer->result->nodes.items;
    index_vec *path = &tracer->path;
    /* Loops inside the dropped one have lost their node. */
    while (tracer->laps.count && vec_last(&tracer->laps).position > position)
        tracer->laps.count--;
    bool named = false;
    for (size_t i = position; i < path->count; i++)
        named |= !nodes[path->items[i]].unnamed;
    if (named && granularity_has_names(tracer->result->summary.query.granularity)) {
        const struct lap lap = {position, (uint32_t)tracer->via.count, (uint32_t)path->count - position};
        vec_push(&tracer->laps, lap);
        for (size_t i = position; i < path->count; i++)
            vec_push(&tracer->via, path->items[i]);
    }
    path->count = position + 1;
}

/* A loop is dropped when it holds nothing new: when a node comes that already stands on the path at
 * or after the latest newcomer. A node stands there once at most, so its last position tells. */
static void step(struct path_tracer *tracer, uint32_t node, size_t *newcomer)
{
    index_vec *path = &tracer->path;
    struct sighting *sighting = &tracer->sightings[node];
    if (sighting->stamp != tracer->stamp) {
        *newcomer = path->count;
    } else if (!tracer->shape.unfolded && sighting->position >= *newcomer &&
               sighting->position < path->count && path->items[sighting->position] == node) {
        go_back(tracer, sighting->position);
        return;
    }
    *sighting = (struct sighting){tracer->stamp, (uint32_t)path->count};
    path->items[path->count++] = node;
}

static uint32_t node_at(const struct path_tracer *tracer, const struct scan *scan, size_t steps)
{
    return scan->side->node_of[scan->frames[tracer->shape.callers ? steps : scan->depth - 1 - steps]];
}

bool path_trace(struct path_tracer *tracer, const struct scan *scan)
{
    const struct result *result = tracer->result;
    const uint32_t root = tracer->shape.root;
    size_t at = 0, newcomer = 0;
    tracer->stamp++;
    tracer->path.count = tracer->laps.count = tracer->via.count = 0;
    vec_reserve(&tracer->path, scan->depth + 1);
    if (root == result->all_node)
        step(tracer, root, &newcomer);
    else
        while (at < scan->depth && node_at(tracer, scan, at) != root)
            at++;
    tracer->root_is_leaf = at == 0;
    for (; at < scan->depth; at++) {
        const uint32_t node = node_at(tracer, scan, at);
        step(tracer, result->has_aliases ? result->nodes.items[node].alias : node, &newcomer);
    }
    return tracer->path.count > 0;
}

void path_tracer_free(struct path_tracer *tracer)
{
    free(tracer->sightings);
    vec_free(&tracer->path);
    vec_free(&tracer->laps);
    vec_free(&tracer->via);
}
