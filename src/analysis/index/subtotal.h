/* Every node's flat and cum, over some of one profile's samples. */
#ifndef PTUI_SRC_ANALYSIS_INDEX_SUBTOTAL_H
#define PTUI_SRC_ANALYSIS_INDEX_SUBTOTAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* A value, and the number of samples that make it up. */
struct sum {
    int64_t value, count;
};

/* The lowest two bits are left to the scan's shortcuts. */
enum { SEEN_PLAIN = 4, SEEN_INLINED = 8, SEEN_TWICE = 16, RECURSION_COUNTS = 32 };

/* All that a frame touches, kept small so that the nodes stay in the cache. */
struct passage {
    uint64_t cum; /* unsigned, since it may wrap round while it holds a sample more than once */
    uint32_t last_sample, seen;
};

struct subtotal {
    struct passage *passages; /* by node, as are the next two */
    uint64_t *cum_counts;     /* NULL where no figure needs them */
    struct sum *flats;
    struct sum whole, kept;
    int64_t recursive;
    bool has_negatives;
};

static inline void subtotal_free(struct subtotal *subtotal)
{
    free(subtotal->flats);
    free(subtotal->cum_counts);
    free(subtotal->passages);
}

#endif
