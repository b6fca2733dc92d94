/* Allocation that either succeeds or ends the program with a message. */
#ifndef PTUI_BASE_MEMORY_H
#define PTUI_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(position, first) __attribute__((format(printf, position, first)))
#define NEVER_NULL __attribute__((returns_nonnull))

#define SWAP(type, a, b)    \
    do {                    \
        type swapped = (a); \
        (a) = (b);          \
        (b) = swapped;      \
    } while (0)

/* The index that refers to nothing. */
#define NONE UINT32_MAX

/* Returns zeroed room for `count` items. */
NEVER_NULL void *memory_zeroed(size_t count, size_t size);

/* Resizes `block`, which may be NULL, to `count` items; new room is not cleared. */
NEVER_NULL void *memory_resize(void *block, size_t count, size_t size);

/* Resizes `block` to at least `wanted` items, with some to spare, and updates `capacity`. */
NEVER_NULL void *memory_grow(void *block, size_t *capacity, size_t wanted, size_t size);

/* Returns `count` indexes, all NONE. */
NEVER_NULL uint32_t *memory_indexes(size_t count);

/* Returns a copy of `text` for the caller to free. */
NEVER_NULL char *memory_copy_text(const char *text);

/* Sets what runs before the out-of-memory message, so that a screen cannot swallow it. */
void memory_on_exhaustion(void (*prepare)(void));

/* These say what ran out and exit with status 1. */
_Noreturn void resource_exhausted(const char *resource);
_Noreturn void memory_exhausted(void);

#endif
