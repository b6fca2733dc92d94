/* Every node's flat and cum. */
#include "adding.h"

static void gather(struct result *result, size_t side, const struct subtotal *subtotal)
{
    const bool has_names = granularity_has_names(result->summary.query.granularity);
    for (size_t node = 0; node < result->node_count; node++) {
        const struct passage *passage = &subtotal->passages[node];
        struct node_marks *marks = &result->marks[node];
        const int64_t count = result_counts_cums(result) ? (int64_t)subtotal->cum_counts[node] : 0;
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
}

/* Returns what the index has added up in advance, if the side would have that without its filters. */
static const struct subtotal *unfiltered_of(const struct result *result, const struct side *side)
{
    const struct index *index = index_of_side(result, side);
    const bool is_plain = index && !side_has_own_values(side) && side->scale == 1 && !side->negated &&
                          !result->summary.query.mean &&
                          !memchr(side->standing, SAMPLE_ELSEWHERE, profile_sample_count(side->profile));
    return is_plain && side->metric < index->unfiltered.count ? &index->unfiltered.items[side->metric] : NULL;
}

static void add_kept(void *subtotals, size_t part, struct scan *scan)
{
    struct subtotal subtotal = subtotal_create(scan->result);
    while (scan_next(scan)) {
        subtotal_weigh(&subtotal, scan->weight, SAMPLE_KEPT);
        subtotal_add_stack(&subtotal, scan);
    }
    subtotal.whole = (struct sum){0};
    ((struct subtotal *)subtotals)[part] = subtotal;
}

/* A few samples are scanned faster than the index is read. Returns 0 if the filters keep more. */
static size_t subtotals_of_few(struct subtotal *subtotals, const struct result *result, size_t side,
                               struct sum whole, const struct task *task)
{
    enum { RARITY = 16 };
    struct scan scan;
    scan_begin_side(&scan, result, side, task);
    scan.without_stacks = true;
    const size_t count = scan_only_kept(&scan, (scan.end - scan.next) / RARITY)
                             ? scan_in_parts(&scan, add_kept, subtotals)
                             : 0;
    scan_end(&scan);
    if (count)
        subtotals->whole = whole;
    return count;
}

static void add_up_side(struct result *result, size_t side, const struct task *task)
{
    const struct side *own = &result->sides[side];
    const struct subtotal *unfiltered = unfiltered_of(result, own);
    if (unfiltered && !own->edits && side_keeps_all(own)) {
        gather(result, side, unfiltered);
        return;
    }
    struct subtotal subtotals[TASK_MAX_PARTS];
    size_t count = unfiltered ? subtotals_of_few(subtotals, result, side, unfiltered->whole, task) : 0;
    count = count ? count : subtotals_by_index(subtotals, result, side, task);
    count = count ? count : subtotals_by_scan(subtotals, result, side, task);
    for (size_t i = 0; i < count; i++) {
        gather(result, side, &subtotals[i]);
        subtotal_free(&subtotals[i]);
    }
}

void totals_add_up(struct result *result, const struct task *task)
{
    result->tallies = memory_zeroed(result->node_count, sizeof *result->tallies);
    result->marks = memory_zeroed(result->node_count, sizeof *result->marks);
    for (size_t side = 0; side < result->side_count; side++)
        add_up_side(result, side, task);
}
