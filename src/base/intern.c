#include "ptui/base/intern.h"

#include <stdbool.h>
#include <string.h>

#include "ptui/base/hash.h"

/* A slot holds an id in the bits of the mask, and the rest of the hash above them, so that a search
 * seldom has to fetch another key's entry. */
static uint32_t mask_of(const struct intern *table)
{
    return (uint32_t)(table->capacity - 1);
}

static uint32_t *find_slot(const struct intern *table, const void *bytes, size_t size, uint32_t hash)
{
    const uint32_t mask = mask_of(table);
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &table->slots[at];
        if (*slot == NONE)
            return slot;
        if ((*slot ^ hash) & ~mask)
            continue;
        const struct intern_entry *entry = &table->entries.items[*slot & mask];
        if (entry->size == size && (!size || memcmp(entry->bytes, bytes, size) == 0))
            return slot;
    }
}

static void grow(struct intern *table, size_t entries)
{
    if (!table->capacity)
        table->seed = hash_secret_seed(table);
    table->capacity = table->capacity ? table->capacity * 4 : 16;
    while (table->capacity <= entries * 2)
        table->capacity *= 2;
    free(table->slots);
    table->slots = memory_indexes(table->capacity);
    const uint32_t mask = mask_of(table);
    for (uint32_t id = 0; id < intern_count(table); id++) {
        const uint32_t hash = table->entries.items[id].hash;
        uint32_t at = hash & mask;
        while (table->slots[at] != NONE)
            at = (at + 1) & mask;
        table->slots[at] = (hash & ~mask) | id;
    }
}

void intern_reserve(struct intern *table, size_t extra)
{
    vec_reserve(&table->entries, extra);
    if ((table->entries.count + extra) * 2 >= table->capacity)
        grow(table, table->entries.count + extra);
}

uint32_t intern_add(struct intern *table, const void *bytes, size_t size)
{
    if (table->entries.count * 2 >= table->capacity)
        grow(table, table->entries.count);
    const uint32_t hash = (uint32_t)hash_bytes(bytes, size, table->seed);
    uint32_t *slot = find_slot(table, bytes, size, hash);
    if (*slot == NONE) {
        if (size >= NONE || intern_count(table) == NONE - 1)
            memory_exhausted();
        *slot = (hash & ~mask_of(table)) | intern_count(table);
        const struct intern_entry entry = {arena_copy(&table->arena, bytes, size), (uint32_t)size, hash};
        vec_push(&table->entries, entry);
    }
    return *slot & mask_of(table);
}

uint32_t intern_add_text(struct intern *table, const char *text)
{
    return intern_add(table, text, strlen(text));
}

const char *intern_keep(struct intern *table, const char *text)
{
    return text ? intern_text(table, intern_add_text(table, text)) : NULL;
}

uint32_t intern_find_text(const struct intern *table, const char *text)
{
    if (!table->capacity)
        return NONE;
    const size_t size = strlen(text);
    const uint32_t slot = *find_slot(table, text, size, (uint32_t)hash_bytes(text, size, table->seed));
    return slot == NONE ? NONE : slot & mask_of(table);
}

void intern_free(struct intern *table)
{
    vec_free(&table->entries);
    free(table->slots);
    arena_free(&table->arena);
    *table = (struct intern){0};
}
