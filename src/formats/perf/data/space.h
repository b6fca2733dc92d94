/* What code lies where in one address space. Spaces share what they have in common, so a fork costs
 * nothing, and a change after it only the logarithm of the number of maps. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_SPACE_H
#define PTUI_SRC_FORMATS_PERF_DATA_SPACE_H

#include <stdbool.h>
#include <stdint.h>

struct perf_map {
    uint64_t start, limit;
    uint64_t shift; /* an address here, plus this, is the profile's */
    uint32_t image;
};

/* A zeroed one is empty. */
struct perf_space {
    struct perf_map_node *root;
};

/* What all the spaces of a recording have in common. A zeroed one is ready. */
struct perf_map_pool {
    uint64_t held; /* bytes */
    uint64_t seed, made;
};

/* Returns the code mapped at `address`, until the space changes; or NULL. `space` may be NULL. */
const struct perf_map *perf_space_find(const struct perf_space *space, uint64_t address);

/* The new map, which is not empty, replaces whatever it covers. Returns whether there was anything. */
bool perf_space_insert(struct perf_map_pool *pool, struct perf_space *space, struct perf_map map);

/* Returns a space with the same maps. Changing either leaves the other alone. */
struct perf_space perf_space_copy(const struct perf_space *original);

/* Frees the maps that no other space has. */
void perf_space_clear(struct perf_map_pool *pool, struct perf_space *space);

#endif
