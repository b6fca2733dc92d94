#include "ptui/analysis/top.h"

#include <math.h>
#include <string.h>

#include "engine.h"

struct candidate {
    uint64_t size;
    const char *label;
    uint32_t node;
};

static int compare_candidates(const void *first, const void *second, void *context)
{
    const struct candidate *a = first, *b = second;
    const struct top_sort *sort = context;
    int order = ORDER(b->size, a->size);
    order = order ? order : strcmp(a->label, b->label);
    order = order ? order : ORDER(a->node, b->node);
    return sort->reversed ? -order : order;
}

static uint64_t size_of(const struct figures *figures, enum top_key key)
{
    return key == TOP_NAME ? 0 : magnitude(key == TOP_FLAT ? figures->flat : figures->cum);
}

struct trim trim_of_query(const struct query *query, struct trim usual)
{
    if (!query->trim)
        return (struct trim){0};
    return (struct trim){query->node_fraction >= 0 ? query->node_fraction : usual.node_fraction,
                         query->node_count >= 0 ? (size_t)query->node_count : usual.node_count};
}

int64_t analysis_cutoff(const struct analysis *analysis, uint32_t whole, double fraction)
{
    int64_t cum = analysis_figures(analysis, whole).cum;
    for (uint32_t node = 0; whole == analysis->all_node && node < analysis->nodes.count; node++)
        cum += analysis_figures(analysis, node).flat;
    return (int64_t)fmin(fabs((double)cum * fraction), 0x1p62);
}

struct top top_build(const struct analysis *analysis, struct top_sort sort, struct trim trim)
{
    struct top top = {.cutoff = analysis_cutoff(analysis, analysis->all_node, trim.node_fraction)};
    VEC(struct candidate) candidates = {0};
    for (uint32_t node = 0; node < analysis->nodes.count; node++) {
        if (!analysis_has_row(analysis, node))
            continue;
        const struct figures figures = analysis_figures(analysis, node);
        if (magnitude(figures.cum) < (uint64_t)top.cutoff)
            top.too_small++;
        else
            vec_push(&candidates, (struct candidate){size_of(&figures, sort.key),
                                                     analysis->nodes.items[node].label, node});
    }
    vec_sort(&candidates, compare_candidates, &sort);
    if (trim.node_count && trim.node_count < candidates.count)
        top.too_many = candidates.count - trim.node_count;
    for (size_t i = 0; i < candidates.count - top.too_many; i++) {
        top.shown_flat += analysis_figures(analysis, candidates.items[i].node).flat;
        vec_push(&top.rows, (struct top_row){candidates.items[i].node, top.shown_flat});
    }
    vec_free(&candidates);
    return top;
}

void top_free(struct top *top)
{
    vec_free(&top->rows);
}
