/* The two ways to add up every node's flat and cum. Each thread makes a subtotal. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_ADDING_H
#define PTUI_SRC_ANALYSIS_ENGINE_ADDING_H

#include "scan.h"

static inline bool result_counts_cums(const struct result *result)
{
    return result->summary.comparing || result->summary.query.mean;
}

static inline struct subtotal subtotal_create(const struct result *result)
{
    const size_t count = result->node_count;
    struct subtotal subtotal = {.passages = memory_zeroed(count, sizeof *subtotal.passages),
                                .flats = memory_zeroed(count, sizeof *subtotal.flats)};
    if (result_counts_cums(result))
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

/* Adds up a side of which every sample is kept and no frame is hidden, with an index that may not stand yet.
 */
struct subtotal subtotal_of_whole(const struct result *result, size_t side, const struct index *index,
                                  const struct task *task);

/* Both fill in up to TASK_MAX_PARTS subtotals of a side, and return their number. That is 0 if there is no
 * index or it cannot answer the query. */
size_t subtotals_by_scan(struct subtotal *subtotals, const struct result *result, size_t side,
                         const struct task *task);
size_t subtotals_by_index(struct subtotal *subtotals, const struct result *result, size_t side,
                          const struct task *task);

#endif
