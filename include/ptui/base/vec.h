/* Growable arrays of any type. A zeroed one is empty. */
#ifndef PTUI_BASE_VEC_H
#define PTUI_BASE_VEC_H

#include <stdlib.h>

#include "ptui/base/memory.h"

#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

typedef VEC(uint32_t) index_vec;

NEVER_NULL static inline void *vec_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    return memory_grow(items, capacity, wanted, size);
}

/* Makes room for `extra` more items. */
#define vec_reserve(vec, extra) \
    ((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (vec)->count + (extra), sizeof *(vec)->items))

/* Appends an item, which must not be computed from the vector's own count. */
#define vec_push(vec, ...) (vec_reserve(vec, 1), (vec)->items[(vec)->count++] = (__VA_ARGS__))

/* Returns the place after the last item. C forbids adding even 0 to the NULL of an empty one. */
#define vec_end(vec) ((vec)->count ? (vec)->items + (vec)->count : (vec)->items)

#define vec_last(vec) ((vec)->items[(vec)->count - 1])

#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

/* Sorts with a comparison that also receives `context`. */
#define vec_sort(vec, compare, context) \
    ((vec)->count > 1 ? qsort_r((vec)->items, (vec)->count, sizeof *(vec)->items, compare, context) : (void)0)

/* Orders two numbers as a comparison function does. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
