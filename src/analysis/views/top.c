#include "ptui/analysis/views/top.h"

#include <math.h>

#include "ptui/analysis/views/proportions.h"
#include "ranking.h"

/* A change's rank has its certainty in the two highest bits, and its size in the rest. */
enum { SIZE_BITS = 62 };

struct cost figures_part(const struct figures *figures, enum top_part part)
{
    const struct cost parts[] = {[PART_SHOWN] = {figures->flat, figures->cum},
                                 [PART_BEFORE] = figures->before,
                                 [PART_AFTER] = figures->after,
                                 [PART_SUMMED] = figures->summed};
    return parts[part];
}

/* Returns a size that grows with `value`, from the most negative on. */
static uint64_t signed_size(int64_t value)
{
    const int64_t middle = INT64_C(1) << (SIZE_BITS - 1);
    return (uint64_t)(middle + (value < -middle ? -middle : value >= middle ? middle - 1 : value));
}

/* Rows that are new, or gone, have the same ratio, and go by their amounts. */
static uint64_t relative_size(int64_t before, int64_t after)
{
    const int64_t far = INT64_C(1) << (SIZE_BITS - 2);
    if (!before != !after)
        return signed_size((after > before ? far : -far) + (after - before) % far);
    return signed_size((int64_t)fmax(fmin(relative_change(before, after) * 1e6, 0x1p59), -0x1p59));
}

static uint64_t rank_of_change(const struct figures *figures, struct top_sort sort)
{
    const uint64_t largest = (UINT64_C(1) << SIZE_BITS) - 1;
    const bool by_flat = sort.key == TOP_FLAT;
    const int64_t change = by_flat ? figures->flat : figures->cum;
    const uint64_t size = sort.relative ? relative_size(by_flat ? figures->before.flat : figures->before.cum,
                                                        by_flat ? figures->after.flat : figures->after.cum)
                          : sort.by_growth              ? signed_size(change)
                          : magnitude(change) < largest ? magnitude(change)
                                                        : largest;
    uint64_t certainty =
        (by_flat ? figures->flat_significant : figures->cum_significant) ? 2 : figures_significant(figures);
    /* However sure it is, what shrank must not come before what grew. */
    if (!sort.noise_last || (sort.by_growth && (sort.reversed ? change >= 0 : change <= 0)))
        certainty = 0;
    return (sort.reversed ? 2 - certainty : certainty) << SIZE_BITS | size;
}

uint64_t top_rank(const struct figures *figures, struct top_sort sort)
{
    if ((sort.relative || sort.by_growth || sort.noise_last) && sort.part == PART_SHOWN &&
        sort.key <= TOP_CUM)
        return rank_of_change(figures, sort);
    const struct cost cost = figures_part(figures, sort.part);
    if (sort.key == TOP_PROMINENCE)
        return magnitude(cost.flat) + magnitude(cost.cum) / 4;
    return sort.key == TOP_NAME ? 0 : magnitude(sort.key == TOP_FLAT ? cost.flat : cost.cum);
}

struct trim trim_of_query(const struct query *query, struct trim usual)
{
    if (!query->trim)
        return (struct trim){.drops_unchanged = usual.drops_unchanged,
                             .keeps_truncated = usual.keeps_truncated};
    return (struct trim){query->node_fraction >= 0 ? query->node_fraction : usual.node_fraction,
                         query->node_count >= 0 ? (size_t)query->node_count : usual.node_count,
                         query->edge_fraction >= 0 ? query->edge_fraction : usual.edge_fraction,
                         usual.drops_unchanged, usual.keeps_truncated};
}

int64_t result_cutoff(const struct result *result, uint32_t whole, double fraction)
{
    int64_t cum = result_figures(result, whole).summed.cum;
    for (uint32_t node = 0; fraction > 0 && whole == ALL_NODE && node < result->node_count; node++)
        cum += result_has_row(result, node) ? result_figures(result, node).summed.flat : 0;
    return (int64_t)fmin(fabs((double)cum * fraction), 0x1p62);
}

/* Sorts the candidates into the rows of `top`, at `most` so many unless that is 0, and frees them. */
static void top_fill(struct top *top, const struct result *result, candidate_list *candidates, bool reversed,
                     size_t most)
{
    ranking_sort(candidates, result);
    for (size_t i = 0; reversed && i < candidates->count / 2; i++)
        SWAP(struct candidate, candidates->items[i], candidates->items[candidates->count - 1 - i]);
    top->too_many = most && most < candidates->count ? candidates->count - most : 0;
    for (size_t i = 0; i < candidates->count - top->too_many; i++) {
        top->shown_flat += result_figures(result, candidates->items[i].node).flat;
        vec_push(&top->rows, (struct top_row){candidates->items[i].node, top->shown_flat});
    }
    vec_free(candidates);
}

struct top top_build(const struct result *result, struct top_sort sort, struct trim trim)
{
    struct top top = {.cutoff = result_cutoff(result, ALL_NODE, trim.node_fraction)};
    candidate_list candidates = {0};
    for (uint32_t node = 0; node < result->node_count; node++) {
        if (!result_has_row(result, node) || (node == result->mere_marker && !trim.keeps_truncated))
            continue;
        const struct figures figures = result_figures(result, node);
        if (trim.drops_unchanged && !figures.summed.flat && !figures.summed.cum)
            continue;
        if (magnitude(figures.summed.cum) < (uint64_t)top.cutoff)
            top.too_small++;
        else
            vec_push(&candidates, (struct candidate){top_rank(&figures, sort), node});
    }
    top_fill(&top, result, &candidates, sort.reversed, trim.node_count);
    return top;
}

struct top top_of_sizes(const struct result *result, const bool *is_row, const uint64_t *sizes, bool reversed)
{
    candidate_list candidates = {0};
    for (uint32_t node = 0; node < result->node_count; node++)
        if (is_row[node])
            vec_push(&candidates, (struct candidate){sizes[node], node});
    struct top top = {0};
    top_fill(&top, result, &candidates, reversed, 0);
    return top;
}

void top_sum_chosen(struct top *top, const struct result *result, const bool *chosen)
{
    int64_t running_flat = 0;
    for (size_t i = 0; i < top->rows.count; i++) {
        struct top_row *row = &top->rows.items[i];
        running_flat += chosen[row->node] ? result_figures(result, row->node).flat : 0;
        row->running_flat = running_flat;
    }
}

void top_free(struct top *top)
{
    vec_free(&top->rows);
}
