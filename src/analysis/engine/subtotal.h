/* One thread's share of every node's flat and cum, and the two ways to add them up. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_SUBTOTAL_H
#define PTUI_SRC_ANALYSIS_ENGINE_SUBTOTAL_H

#include "scan.h"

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

static inline struct subtotal subtotal_create(const struct result *result)
{
    const size_t count = result->node_count;
    struct subtotal subtotal = {.passages = memory_zeroed(count, sizeof *subtotal.passages),
                                .flats = memory_zeroed(count, sizeof *subtotal.flats)};
    if (result->summary.comparing || result->summary.query.mean)
        subtotal.cum_counts = memory_zeroed(count, sizeof *subtotal.cum_counts);
    for (size_t i = 0; i < count; i++)
        subtotal.passages[i].seen = result->nodes[i].recursion_counts ? RECURSION_COUNTS : 0;
    return subtotal;
}

/* Counts a sample of the side in the totals, and returns whether the filters keep it. */
static inline bool subtotal_weigh(struct subtotal *subtotal, struct sum weight, enum standing standing)
{
    const struct sum size = {(int64_t)magnitude(weight.value), weight.count};
    sum_add(&subtotal->whole, size);
    if (standing != SAMPLE_KEPT)
        return false;
    sum_add(&subtotal->kept, size);
    subtotal->has_negatives |= weight.value < 0;
    return true;
}

/* Adds the scan's sample to the nodes of its stack. It overwrites the scan's frames. */
void subtotal_add_stack(struct subtotal *subtotal, struct scan *scan);

/* Both fill in up to TASK_MAX_PARTS subtotals of a side, and return their number. That is 0 if there is no
 * index or it cannot answer the query. */
size_t subtotals_by_scan(struct subtotal *subtotals, const struct result *result, size_t side,
                         const struct task *task);
size_t subtotals_by_index(struct subtotal *subtotals, const struct result *result, size_t side,
                          const struct task *task);

#endif
