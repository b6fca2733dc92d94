/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef PTUI_BASE_ARENA_H
#define PTUI_BASE_ARENA_H

#include "ptui/base/memory.h"

struct arena {
    struct arena_block *newest;
    size_t used, capacity;
};

/* Returns uncleared room, aligned for any of ptui's records. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t size);

/* Returns a copy of `size` bytes, followed by a zero byte. */
NEVER_NULL void *arena_copy(struct arena *arena, const void *bytes, size_t size);

/* Returns a copy of `text`. */
NEVER_NULL const char *arena_text(struct arena *arena, const char *text);

/* Frees everything and leaves the arena empty. */
void arena_free(struct arena *arena);

#endif
