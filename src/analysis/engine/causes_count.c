/* Splitting each node's cost by category. */
#include "ptui/analysis/engine/causes.h"
#include "scan.h"

struct counted {
    uint32_t category;
    uint32_t next; /* of the same node, or NONE */
    struct counter counter;
};

/* A node has few categories, so a list serves. That of [all] can have thousands. */
struct table {
    uint32_t *first;  /* by node */
    uint32_t *of_all; /* by category */
    VEC(struct counted) counted;
};

static struct counter *counter_of(struct table *table, uint32_t node, uint32_t category)
{
    uint32_t at = node == ALL_NODE ? table->of_all[category] : table->first[node];
    while (at != NONE && table->counted.items[at].category != category)
        at = table->counted.items[at].next;
    if (at == NONE) {
        at = (uint32_t)table->counted.count;
        vec_push(&table->counted, (struct counted){category, table->first[node]});
        table->first[node] = at;
        if (node == ALL_NODE)
            table->of_all[category] = at;
    }
    return &table->counted.items[at].counter;
}

/* A wait counts for every caller. The first that is not plumbing began it. */
static void count_wait(struct table *table, struct scan *scan, uint32_t category)
{
    scan_expand(scan);
    size_t beginner = 0;
    while (beginner + 1 < scan->depth &&
           scan->result->table->traits.items[scan->side->routine_of[scan->frames[beginner]]].is_plumbing)
        beginner++;
    for (size_t i = 0; i < scan->depth; i++)
        counter_add(counter_of(table, scan->side->node_of[scan->frames[i]], category), scan, i == beginner);
}

static void count_part(void *tables, size_t part, struct scan *scan)
{
    const struct result *result = scan->result;
    struct table table = {memory_indexes(result->node_count),
                          memory_indexes(result->table->categories.count)};
    vec_reserve(&table.counted, result->node_count);
    while (scan_next(scan)) {
        const uint32_t category = sample_category(result, scan->side, scan_index(scan));
        counter_add(counter_of(&table, ALL_NODE, category), scan, true);
        if (meaning_is_waiting(result->summary.meaning))
            count_wait(&table, scan, category);
        else
            counter_add(counter_of(&table, scan->side->node_of[scan_leaf(scan)], category), scan, true);
    }
    ((struct table *)tables)[part] = table;
}

static void table_free(struct table *table)
{
    vec_free(&table->counted);
    free(table->of_all);
    free(table->first);
}

/* Frees `part`. */
static void merge(struct table *table, struct table *part, uint32_t node_count)
{
    const struct counted *counted = part->counted.items;
    for (uint32_t node = 0; node < node_count; node++)
        for (uint32_t at = part->first[node]; at != NONE; at = counted[at].next)
            tally_add(&counter_of(table, node, counted[at].category)->tally, &counted[at].counter.tally);
    table_free(part);
}

static int compare_rows(const void *first, const void *second)
{
    const struct cause_row *a = first, *b = second;
    const int order = figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : strcmp(a->category->noun, b->category->noun);
}

static void make_rows(struct result *result, const struct table *table)
{
    const struct counted *counted = table->counted.items;
    struct cause_row *rows = result->causes = memory_resize(NULL, table->counted.count, sizeof *rows);
    uint32_t *starts = result->cause_starts = memory_zeroed((size_t)result->node_count + 1, sizeof *starts);
    for (uint32_t node = 0, end = 0; node < result->node_count; starts[++node] = end) {
        for (uint32_t at = table->first[node]; at != NONE; at = counted[at].next)
            rows[end++] = (struct cause_row){node, &result->table->categories.items[counted[at].category],
                                             figures_of(result, &counted[at].counter.tally)};
        if (end - starts[node] > 1)
            qsort(rows + starts[node], end - starts[node], sizeof *rows, compare_rows);
    }
}

void causes_add_up(struct result *result, const struct task *task)
{
    if (!result_has_causes(result))
        return;
    struct table tables[TASK_MAX_PARTS] = {0};
    struct scan whole;
    scan_begin(&whole, result, task);
    whole.without_stacks = true;
    const size_t count = scan_in_parts(&whole, count_part, tables);
    scan_end(&whole);
    for (size_t i = 1; i < count; i++)
        merge(tables, &tables[i], result->node_count);
    make_rows(result, tables);
    table_free(tables);
}
