#include "ptui/base/idmap.h"

#include <stdlib.h>
#include <string.h>

#include "ptui/base/hash.h"

static struct idmap_slot *find_slot(const struct idmap *map, uint64_t key)
{
    const size_t mask = map->capacity - 1;
    size_t at = (size_t)hash_number(key ^ map->seed) & mask;
    while (map->slots[at].value != NONE && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void resize(struct idmap *map, size_t capacity)
{
    const struct idmap old = *map;
    map->capacity = capacity;
    map->slots = memory_resize(NULL, map->capacity, sizeof *map->slots);
    memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
    if (!old.capacity)
        map->seed = hash_secret_seed(map);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value != NONE)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void idmap_reserve(struct idmap *map, size_t extra)
{
    size_t capacity = map->capacity ? map->capacity : 16;
    while ((map->count + extra) * 3 > capacity * 2)
        capacity *= 2;
    if (capacity != map->capacity)
        resize(map, capacity);
}

static struct idmap_slot *claim(struct idmap *map, uint64_t key, uint32_t value)
{
    if (map->count * 3 >= map->capacity * 2)
        idmap_reserve(map, 1);
    struct idmap_slot *slot = find_slot(map, key);
    if (slot->value == NONE) {
        *slot = (struct idmap_slot){key, value};
        map->count++;
    }
    return slot;
}

uint32_t idmap_get(const struct idmap *map, uint64_t key)
{
    return map->count ? find_slot(map, key)->value : NONE;
}

uint32_t idmap_add(struct idmap *map, uint64_t key, uint32_t value)
{
    return claim(map, key, value)->value;
}

void idmap_set(struct idmap *map, uint64_t key, uint32_t value)
{
    claim(map, key, value)->value = value;
}

void idmap_free(struct idmap *map)
{
    free(map->slots);
    *map = (struct idmap){0};
}
