/* A space is a treap: a search tree by address, which random priorities keep balanced. A node that is
 * shared is copied before it changes. Functions here take over the references that they are given. */
#include "space.h"

#include "ptui/base/hash.h"
#include "ptui/base/vec.h"

struct perf_map_node {
    struct perf_map map;
    struct perf_map_node *lower, *higher;
    uint32_t priority; /* no less than its children's */
    uint32_t users;    /* spaces and parents */
};

const struct perf_map *perf_space_find(const struct perf_space *space, uint64_t address)
{
    const struct perf_map_node *node = space ? space->root : NULL;
    while (node && address - node->map.start >= node->map.limit - node->map.start)
        node = address < node->map.start ? node->lower : node->higher;
    return node ? &node->map : NULL;
}

static struct perf_map_node *share(struct perf_map_node *node)
{
    if (node)
        node->users++;
    return node;
}

static struct perf_map_node *make_node(struct perf_map_pool *pool, struct perf_map map)
{
    if (!pool->made++)
        pool->seed = hash_secret_seed(pool);
    struct perf_map_node *node = memory_resize(NULL, 1, sizeof *node);
    *node =
        (struct perf_map_node){map, .priority = (uint32_t)hash_number(pool->seed + pool->made), .users = 1};
    pool->held += sizeof *node;
    return node;
}

static struct perf_map_node *unshare(struct perf_map_pool *pool, struct perf_map_node *node)
{
    if (node->users == 1)
        return node;
    node->users--;
    struct perf_map_node *copy = make_node(pool, node->map);
    copy->lower = share(node->lower);
    copy->higher = share(node->higher);
    copy->priority = node->priority;
    return copy;
}

static void release(struct perf_map_pool *pool, struct perf_map_node *node)
{
    VEC(struct perf_space) waiting = {0};
    while (node || waiting.count) {
        if (!node)
            node = waiting.items[--waiting.count].root;
        struct perf_map_node *next = NULL;
        if (!--node->users) {
            if (node->higher)
                vec_push(&waiting, (struct perf_space){node->higher});
            next = node->lower;
            pool->held -= sizeof *node;
            free(node);
        }
        node = next;
    }
    vec_free(&waiting);
}

/* Returns the maps that start before `address`, and leaves the others in `tree`. */
static struct perf_map_node *split(struct perf_map_pool *pool, struct perf_map_node **tree, uint64_t address)
{
    struct perf_map_node *before = NULL, **low = &before, **high = tree;
    for (struct perf_map_node *node = *tree; node;) {
        node = unshare(pool, node);
        if (node->map.start < address) {
            *low = node;
            low = &node->higher;
            node = node->higher;
        } else {
            *high = node;
            high = &node->lower;
            node = node->lower;
        }
    }
    *low = *high = NULL;
    return before;
}

static struct perf_map_node *join(struct perf_map_pool *pool, struct perf_map_node *low,
                                  struct perf_map_node *high)
{
    struct perf_map_node *root = NULL, **link = &root;
    while (low && high) {
        if (low->priority > high->priority) {
            low = *link = unshare(pool, low);
            link = &low->higher;
            low = low->higher;
        } else {
            high = *link = unshare(pool, high);
            link = &high->lower;
            high = high->lower;
        }
    }
    *link = low ? low : high;
    return root;
}

bool perf_space_insert(struct perf_map_pool *pool, struct perf_space *space, struct perf_map map)
{
    const struct perf_map *first = perf_space_find(space, map.start),
                          *last = perf_space_find(space, map.limit - 1);
    struct perf_map pieces[] = {first ? *first : map, map, last ? *last : map};
    pieces[0].limit = map.start;
    pieces[2].start = map.limit;
    struct perf_map_node *low = split(pool, &space->root, pieces[0].start);
    struct perf_map_node *covered = split(pool, &space->root, map.limit);
    const bool replaces = covered != NULL;
    release(pool, covered);
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        if (pieces[i].start < pieces[i].limit)
            low = join(pool, low, make_node(pool, pieces[i]));
    space->root = join(pool, low, space->root);
    return replaces;
}

struct perf_space perf_space_copy(const struct perf_space *original)
{
    return (struct perf_space){share(original->root)};
}

void perf_space_clear(struct perf_map_pool *pool, struct perf_space *space)
{
    release(pool, space->root);
    space->root = NULL;
}
