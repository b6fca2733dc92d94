/* Numbers distinct strings or records 0, 1, 2... in order of arrival. A zeroed table is empty. */
#ifndef PTUI_BASE_INTERN_H
#define PTUI_BASE_INTERN_H

#include "ptui/base/arena.h"
#include "ptui/base/vec.h"

struct intern_entry {
    const void *bytes;
    uint32_t size, hash;
};

struct intern {
    VEC(struct intern_entry) entries;
    uint32_t *slots;
    size_t capacity;
    uint64_t seed;
    struct arena arena;
};

/* Returns the id of the bytes, adding a copy that lives as long as the table if they are new.
 * A record used as a key must have no padding. */
uint32_t intern_add(struct intern *table, const void *bytes, size_t size);

/* Makes room for `extra` more entries, which is faster than growing step by step. */
void intern_reserve(struct intern *table, size_t extra);

uint32_t intern_add_text(struct intern *table, const char *text);

/* Returns the table's own copy of `text`, or NULL for NULL. */
const char *intern_keep(struct intern *table, const char *text);

/* Returns the id of `text`, or NONE. */
uint32_t intern_find_text(const struct intern *table, const char *text);

static inline uint32_t intern_count(const struct intern *table)
{
    return (uint32_t)table->entries.count;
}

static inline const void *intern_record(const struct intern *table, uint32_t id)
{
    return table->entries.items[id].bytes;
}

static inline const char *intern_text(const struct intern *table, uint32_t id)
{
    return intern_record(table, id);
}

static inline size_t intern_size(const struct intern *table, uint32_t id)
{
    return table->entries.items[id].size;
}

void intern_free(struct intern *table);

#endif
