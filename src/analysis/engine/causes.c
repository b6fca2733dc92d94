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

static bool routine_is_plumbing(const struct result *result, uint32_t routine)
{
    return routine < result->roles.count && result->roles.items[routine].is_plumbing;
}

/* A wait counts for every caller. The first that is not plumbing began it. */
static void count_wait(struct table *table, struct scan *scan, uint32_t category)
{
    scan_expand(scan);
    size_t beginner = 0;
    while (beginner + 1 < scan->depth &&
           routine_is_plumbing(scan->result, scan->side->routine_of.items[scan->frames[beginner]]))
        beginner++;
    for (size_t i = 0; i < scan->depth; i++)
        counter_add(counter_of(table, scan->side->node_of[scan->frames[i]], category), scan, i == beginner);
}

static void count_part(void *tables, size_t part, struct scan *scan)
{
    const struct result *result = scan->result;
    struct table table = {0};
    while (scan_next(scan)) {
        const uint32_t category = roles_category(result, scan->side, scan_index(scan));
        counter_add(counter_of(&table, result->all_node, category), scan, true);
        if (meaning_is_waiting(result->summary.meaning))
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

void causes_add_up(struct result *result, const struct task *task)
{
    if (!result->categories.count)
        return;
    struct table tables[TASK_MAX_PARTS] = {0}, *table = &tables[0];
    struct scan whole;
    scan_begin(&whole, result, task);
    whole.without_stacks = true;
    const size_t count = scan_in_parts(&whole, count_part, tables);
    scan_end(&whole);
    for (size_t i = 1; i < count; i++)
        merge(table, &tables[i]);
    idmap_free(&table->indexes);
    for (size_t i = 0; i < table->counted.count; i++) {
        const struct counted *counted = &table->counted.items[i];
        vec_push(&result->causes,
                 (struct cause_row){counted->node, &result->categories.items[counted->category],
                                    figures_of(result, &counted->counter.tally)});
    }
    vec_free(&table->counted);
    vec_sort(&result->causes, compare_rows, NULL);
}

struct cause_run result_causes(const struct result *result, uint32_t node)
{
    size_t first = 0;
    for (size_t end = result->causes.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (result->causes.items[middle].node < node)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < result->causes.count && result->causes.items[first + count].node == node)
        count++;
    return (struct cause_run){count ? result->causes.items + first : NULL, count};
}

int64_t result_began(const struct result *result, uint32_t node)
{
    const struct cause_run causes = result_causes(result, node);
    int64_t began = 0;
    for (size_t i = 0; i < causes.count; i++)
        began += causes.rows[i].figures.flat;
    return began;
}

static int compare_beginners(const void *first, const void *second, void *context)
{
    const struct result *result = *(const struct result *const *)context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const int order = ORDER(magnitude(result_began(result, b)), magnitude(result_began(result, a)));
    return order ? order : ORDER(a, b);
}

index_vec result_beginners(const struct result *result)
{
    index_vec nodes = {0};
    for (uint32_t node = 0; node < result->nodes.count; node++)
        if (node != result->all_node && !result_is_plumbing(result, node) && result_began(result, node))
            vec_push(&nodes, node);
    vec_sort(&nodes, compare_beginners, &result);
    return nodes;
}

bool result_is_plumbing(const struct result *result, uint32_t node)
{
    return routine_is_plumbing(result, result->nodes.items[node].routine);
}
