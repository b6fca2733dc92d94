/* Every node's flat and cum. */
#include "subtotal.h"

/* Frees the subtotal. */
static void gather(struct result *result, size_t side, struct subtotal *subtotal)
{
    const bool has_names = granularity_has_names(result->summary.query.granularity);
    for (size_t node = 0; node < result->node_count; node++) {
        const struct passage *passage = &subtotal->passages[node];
        struct node_marks *marks = &result->marks[node];
        const int64_t count = subtotal->cum_counts ? (int64_t)subtotal->cum_counts[node] : 0;
        sum_add(&result->tallies[node].flat[side], subtotal->flats[node]);
        sum_add(&result->tallies[node].cum[side], (struct sum){(int64_t)passage->cum, count});
        marks->recursive |= result->nodes[node].can_recurse & !!(passage->seen & SEEN_TWICE);
        marks->inlined |= has_names & !!(passage->seen & SEEN_INLINED);
        marks->called_plainly |= !!(passage->seen & SEEN_PLAIN);
    }
    sum_add(&result->whole[side], subtotal->whole);
    sum_add(&result->kept[side], subtotal->kept);
    result->summary.has_negatives |= subtotal->has_negatives;
    result->summary.recursive += side == AFTER ? subtotal->recursive : 0;
    free(subtotal->flats);
    free(subtotal->cum_counts);
    free(subtotal->passages);
}

void totals_add_up(struct result *result, const struct task *task)
{
    result->tallies = memory_zeroed(result->node_count, sizeof *result->tallies);
    result->marks = memory_zeroed(result->node_count, sizeof *result->marks);
    for (size_t side = 0; side < result->side_count; side++) {
        struct subtotal subtotals[TASK_MAX_PARTS];
        size_t count = subtotals_by_index(subtotals, result, side, task);
        count = count ? count : subtotals_by_scan(subtotals, result, side, task);
        for (size_t i = 0; i < count; i++)
            gather(result, side, &subtotals[i]);
    }
}
