/* An index for each pair of a location and something else. Most locations are in one pair only, which an
 * array finds without the cache miss of a hash table. */
#ifndef PTUI_FORMATS_CALLS_FIRST_PAIRS_H
#define PTUI_FORMATS_CALLS_FIRST_PAIRS_H

#include "ptui/base/idmap.h"
#include "ptui/base/vec.h"

struct first_pair {
    uint32_t other, index;
};

/* A zeroed one is empty. */
struct first_pairs {
    VEC(struct first_pair) by_location;
    struct idmap rest;
};

/* Returns the pair's index, which becomes `fresh` if the pair is new. */
static inline uint32_t first_pairs_add(struct first_pairs *pairs, uint32_t location, uint32_t other,
                                       uint32_t fresh)
{
    while (pairs->by_location.count <= location)
        vec_push(&pairs->by_location, (struct first_pair){NONE, NONE});
    struct first_pair *first = &pairs->by_location.items[location];
    if (first->index == NONE)
        *first = (struct first_pair){other, fresh};
    return first->other == other ? first->index : idmap_add(&pairs->rest, idmap_pair(other, location), fresh);
}

static inline void first_pairs_free(struct first_pairs *pairs)
{
    vec_free(&pairs->by_location);
    idmap_free(&pairs->rest);
}

#endif
