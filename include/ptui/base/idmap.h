/* A hash table from 64-bit keys to indexes. A zeroed one is empty. */
#ifndef PTUI_BASE_IDMAP_H
#define PTUI_BASE_IDMAP_H

#include "ptui/base/memory.h"

struct idmap_slot {
    uint64_t key;
    uint32_t value; /* NONE where the slot is free */
};

struct idmap {
    struct idmap_slot *slots;
    size_t count, capacity;
    uint64_t seed;
};

/* Packs two indexes into a key. */
static inline uint64_t idmap_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Returns the value of `key`, or NONE. */
uint32_t idmap_get(const struct idmap *map, uint64_t key);

/* Returns the value of `key`, which becomes `value` if the key is new. */
uint32_t idmap_add(struct idmap *map, uint64_t key, uint32_t value);

/* Makes room for `extra` more keys, which is faster than growing step by step. */
void idmap_reserve(struct idmap *map, size_t extra);

void idmap_set(struct idmap *map, uint64_t key, uint32_t value);
void idmap_free(struct idmap *map);

#endif
