#include "ptui/analysis/causes.h"

#include "engine.h"

struct counted {
    uint32_t node, purpose;
    struct counter counter;
};

struct builder {
    struct idmap indexes; /* by node and purpose */
    VEC(struct counted) counted;
};

static void count(struct builder *builder, const struct scan *scan, uint32_t node, uint32_t purpose,
                  bool began)
{
    const uint32_t index =
        idmap_add(&builder->indexes, idmap_pair(node, purpose), (uint32_t)builder->counted.count);
    if (index >= builder->counted.count)
        vec_push(&builder->counted, (struct counted){node, purpose});
    counter_add(&builder->counted.items[index].counter, scan, began);
}

static bool routine_is_plumbing(const struct analysis *analysis, uint32_t routine)
{
    return routine < analysis->roles.count && analysis->roles.items[routine].is_plumbing;
}

static void count_sample(struct builder *builder, const struct scan *scan)
{
    const struct analysis *analysis = scan->analysis;
    const uint32_t purpose = scan_purpose(scan);
    const size_t depth = meaning_is_waiting(analysis->summary.meaning) ? scan->depth : 1;
    size_t beginner = 0;
    while (beginner + 1 < depth &&
           routine_is_plumbing(analysis, scan->side->routine_of.items[scan->frames[beginner]]))
        beginner++;
    count(builder, scan, analysis->all_node, purpose, true);
    for (size_t i = 0; i < depth; i++)
        count(builder, scan, scan->side->node_of[scan->frames[i]], purpose, i == beginner);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    (void)context;
    const struct cause_row *a = first, *b = second;
    int order = ORDER(a->node, b->node);
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : strcmp(a->purpose->noun, b->purpose->noun);
}

void causes_add_up(struct analysis *analysis, const struct task *task)
{
    if (!analysis->purposes.count)
        return;
    struct builder builder = {0};
    struct scan scan;
    scan_begin(&scan, analysis, task);
    while (scan_next(&scan))
        count_sample(&builder, &scan);
    scan_end(&scan);
    for (size_t i = 0; i < builder.counted.count; i++) {
        const struct counted *counted = &builder.counted.items[i];
        vec_push(&analysis->causes,
                 (struct cause_row){counted->node, &analysis->purposes.items[counted->purpose],
                                    figures_of(analysis, &counted->counter.tally)});
    }
    vec_sort(&analysis->causes, compare_rows, NULL);
    vec_free(&builder.counted);
    idmap_free(&builder.indexes);
}

struct cause_run analysis_causes(const struct analysis *analysis, uint32_t node)
{
    size_t first = 0;
    for (size_t end = analysis->causes.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (analysis->causes.items[middle].node < node)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < analysis->causes.count && analysis->causes.items[first + count].node == node)
        count++;
    return (struct cause_run){count ? analysis->causes.items + first : NULL, count};
}

int64_t analysis_began(const struct analysis *analysis, uint32_t node)
{
    const struct cause_run causes = analysis_causes(analysis, node);
    int64_t began = 0;
    for (size_t i = 0; i < causes.count; i++)
        began += causes.rows[i].figures.flat;
    return began;
}

static int compare_beginners(const void *first, const void *second, void *context)
{
    const struct analysis *analysis = *(const struct analysis *const *)context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const int order = ORDER(magnitude(analysis_began(analysis, b)), magnitude(analysis_began(analysis, a)));
    return order ? order : ORDER(a, b);
}

index_vec analysis_beginners(const struct analysis *analysis)
{
    index_vec nodes = {0};
    for (uint32_t node = 0; node < analysis->nodes.count; node++)
        if (node != analysis->all_node && !analysis_is_plumbing(analysis, node) &&
            analysis_began(analysis, node))
            vec_push(&nodes, node);
    vec_sort(&nodes, compare_beginners, &analysis);
    return nodes;
}

bool analysis_is_plumbing(const struct analysis *analysis, uint32_t node)
{
    return routine_is_plumbing(analysis, analysis->nodes.items[node].routine);
}
