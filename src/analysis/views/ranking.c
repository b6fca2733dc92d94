#include "ranking.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static int compare_candidates(const void *first, const void *second, void *context)
{
    const struct candidate *a = first, *b = second;
    const struct result *result = *(const struct result *const *)context;
    return a->size != b->size ? ORDER(b->size, a->size)
                              : nodes_order_by_label(result->nodes, a->node, b->node);
}

static void order_as(candidate_list *candidates, struct candidate *spare, const uint32_t *nodes,
                     uint32_t node_count)
{
    uint32_t *place_of = memory_indexes(node_count);
    for (uint32_t i = 0; i < candidates->count; i++) {
        place_of[candidates->items[i].node] = i;
        spare[i] = candidates->items[i];
    }
    for (uint32_t i = 0, next = 0; i < node_count; i++)
        if (place_of[nodes[i]] != NONE)
            candidates->items[next++] = spare[place_of[nodes[i]]];
    free(place_of);
}

static size_t digit_of(uint64_t size, unsigned shift)
{
    return ~size >> shift & (DIGITS - 1);
}

/* Most rows tie, and comparing their labels is what takes the time. The index has them in order, which a
 * radix sort by size keeps. */
void ranking_sort(candidate_list *candidates, const struct result *result)
{
    const struct grouping_index *index = result->grouping->index;
    if (!index) {
        vec_sort(candidates, compare_candidates, &result);
        return;
    }
    struct candidate *spare = memory_resize(NULL, candidates->count, sizeof *spare);
    order_as(candidates, spare, index->nodes_by_label, result->node_count);
    uint64_t bits = 0;
    for (size_t i = 0; i < candidates->count; i++)
        bits |= candidates->items[i].size;
    for (unsigned shift = 0; shift < 64 && bits >> shift; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < candidates->count; i++)
            next[digit_of(candidates->items[i].size, shift) + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < candidates->count; i++)
            spare[next[digit_of(candidates->items[i].size, shift)]++] = candidates->items[i];
        SWAP(struct candidate *, candidates->items, spare);
        candidates->capacity = candidates->count;
    }
    free(spare);
}
