/* What code lies where in one address space. A zeroed space is empty. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_SPACE_H
#define PTUI_SRC_FORMATS_PERF_DATA_SPACE_H

#include "ptui/base/vec.h"

struct perf_map {
    uint64_t start, limit;
    uint64_t shift; /* an address here, plus this, is the profile's */
    uint32_t image;
};

typedef VEC(struct perf_map) perf_map_run;

struct perf_space {
    VEC(perf_map_run) runs; /* the maps, in order and apart; in short runs, so that adding one moves few */
    size_t map_count;
    size_t users; /* a child shares its parent's until either maps something */
};

/* Returns the code mapped at `address`, or NULL. `space` may be NULL. */
const struct perf_map *perf_space_find(const struct perf_space *space, uint64_t address);

/* The new map, which is not empty, replaces whatever it covers. */
void perf_space_insert(struct perf_space *space, struct perf_map map);

/* Gives the empty `space` the maps of `original`. */
void perf_space_copy(struct perf_space *space, const struct perf_space *original);

/* Frees the maps. */
void perf_space_clear(struct perf_space *space);

#endif
