/* Whether what a file says makes a tree. */
#include <inttypes.h>

#include "v8.h"

struct checking {
    struct v8 *v8;
    struct idmap by_id;
    struct error *error;
};

static bool index_nodes(struct checking *checking)
{
    const struct v8 *v8 = checking->v8;
    for (uint32_t index = 0; index < v8->nodes.count; index++) {
        const struct v8_node *node = &v8->nodes.items[index];
        if (node->id != V8_ABSENT && idmap_add(&checking->by_id, (uint64_t)node->id, index) != index)
            return error_set(checking->error,
                             V8_DAMAGED "line %" PRIu64 " has a second node with id %" PRId64, node->line,
                             node->id);
    }
    return true;
}

static bool link_nodes(struct checking *checking)
{
    struct v8_node *nodes = checking->v8->nodes.items;
    for (size_t i = 0; i < checking->v8->links.count; i++) {
        const struct v8_link *link = &checking->v8->links.items[i];
        const uint32_t other = idmap_get(&checking->by_id, (uint64_t)link->other);
        if (other == NONE && link->is_parent && link->other <= 0)
            continue;
        if (other == NONE)
            return error_set(checking->error,
                             V8_DAMAGED "a node on line %" PRIu64 " refers to node %" PRId64
                                        ", which is missing",
                             nodes[link->node].line, link->other);
        struct v8_node *child = &nodes[link->is_parent ? link->node : other];
        const uint32_t parent = link->is_parent ? other : link->node;
        if (child->parent != NONE && child->parent != parent)
            return error_set(checking->error,
                             V8_DAMAGED "node %" PRId64 ", on line %" PRIu64
                                        ", has two parents or is in a cycle",
                             child->id, child->line);
        child->parent = parent;
    }
    return true;
}

static bool check_for_cycles(struct checking *checking)
{
    const struct v8 *v8 = checking->v8;
    uint32_t *reached_from = memory_indexes(v8->nodes.count), looping = NONE;
    for (uint32_t first = 0; first < v8->nodes.count && looping == NONE; first++) {
        uint32_t at = first;
        for (; at != NONE && reached_from[at] == NONE; at = v8->nodes.items[at].parent)
            reached_from[at] = first;
        looping = at != NONE && reached_from[at] == first ? at : NONE;
    }
    free(reached_from);
    return looping == NONE ||
           error_set(checking->error, V8_DAMAGED "a node on line %" PRIu64 " is its own caller, in a cycle",
                     v8->nodes.items[looping].line);
}

/* Counts each node's samples, and turns the samples' ids into nodes. */
static bool count_samples(struct checking *checking)
{
    struct v8 *v8 = checking->v8;
    for (size_t i = 0; i < v8->samples.count; i++) {
        const uint32_t node = idmap_get(&checking->by_id, (uint64_t)v8->samples.items[i]);
        if (node == NONE)
            return error_set(checking->error,
                             V8_DAMAGED "sample %zu refers to node %" PRId64 ", which is missing", i + 1,
                             v8->samples.items[i]);
        v8->samples.items[i] = node;
        v8->nodes.items[node].samples++;
    }
    for (size_t i = 0; i < v8->nodes.count; i++) {
        struct v8_node *node = &v8->nodes.items[i];
        node->samples = v8->samples.count ? node->samples : node->hits;
        if (__builtin_add_overflow(v8->sample_count, node->samples, &v8->sample_count))
            return error_set(checking->error, V8_TOO_LARGE);
    }
    return true;
}

bool v8_check(struct v8 *v8, struct error *error)
{
    struct checking checking = {v8, .error = error};
    const bool ok = index_nodes(&checking) && link_nodes(&checking) && check_for_cycles(&checking) &&
                    (v8->is_heap || count_samples(&checking));
    idmap_free(&checking.by_id);
    return ok;
}
