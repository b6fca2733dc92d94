#include "ptui/analysis/engine/causes.h"

#include "scan.h"

struct counted {
    uint32_t node, category;
    struct counter counter;
};

struct table {
    struct idmap indexes; /* by node and category */
    VEC(struct counted) counted;
};

static struct counter *counter_of(struct table *table, uint32_t node, uint32_t category)
{
    const uint32_t index =
        idmap_add(&table->indexes, idmap_pair(node, category), (uint32_t)table->counted.count);
    if (index >= table->counted.count)
        vec_push(&table->counted, (struct counted){node, category});
    return &table->counted.items[index].counter;
}

static bool routine_is_plumbing(const struct analysis *analysis, uint32_t routine)
{
    return routine < analysis->roles.count && analysis->roles.items[routine].is_plumbing;
}

/* A wait counts for every caller. The first that is not plumbing began it. */
static void count_wait(struct table *table, struct scan *scan, uint32_t category)
{
    scan_expand(scan);
    size_t beginner = 0;
    while (beginner + 1 < scan->depth &&
           routine_is_plumbing(scan->analysis, scan->side->routine_of.items[scan->frames[beginner]]))
        beginner++;
    for (size_t i = 0; i < scan->depth; i++)
        counter_add(counter_of(table, scan->side->node_of[scan->frames[i]], category), scan, i == beginner);
}

static void count_part(void *tables, size_t part, struct scan *scan)
{
    const struct analysis *analysis = scan->analysis;
    struct table table = {0};
    while (scan_next(scan)) {
        const uint32_t category = roles_category(analysis, scan->side, scan_index(scan));
        counter_add(counter_of(&table, analysis->all_node, category), scan, true);
        if (meaning_is_waiting(analysis->summary.meaning))
            count_wait(&table, scan, category);
        else
            counter_add(counter_of(&table, scan->side->node_of[scan_leaf(scan)], category), scan, true);
    }
    ((struct table *)tables)[part] = table;
}

/* Frees `part`. */
static void merge(struct table *table, struct table *part)
{
    idmap_free(&part->indexes);
    for (size_t i = 0; i < part->counted.count; i++) {
        const struct counted *counted = &part->counted.items[i];
        tally_add(&counter_of(table, counted->node, counted->category)->tally, &counted->counter.tally);
    }
    vec_free(&part->counted);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    (void)context;
    const struct cause_row *a = first, *b = second;
    int order = ORDER(a->node, b->node);
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : strcmp(a->category->noun, b->category->noun);
}

void causes_add_up(struct analysis *analysis, const struct task *task)
{
    if (!analysis->categories.count)
        return;
    struct table tables[TASK_MAX_PARTS] = {0}, *table = &tables[0];
    struct scan whole;
    scan_begin(&whole, analysis, task);
    whole.without_stacks = true;
    const size_t count = scan_in_parts(&whole, count_part, tables);
    scan_end(&whole);
    for (size_t i = 1; i < count; i++)
        merge(table, &tables[i]);
    idmap_free(&table->indexes);
    for (size_t i = 0; i < table->counted.count; i++) {
        const struct counted *counted = &table->counted.items[i];
        vec_push(&analysis->causes,
                 (struct cause_row){counted->node, &analysis->categories.items[counted->category],
                                    figures_of(analysis, &counted->counter.tally)});
    }
    vec_free(&table->counted);
    vec_sort(&analysis->causes, compare_rows, NULL);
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
