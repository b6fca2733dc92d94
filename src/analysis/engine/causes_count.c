/* Splitting each node's cost by category. */
#include "ptui/analysis/engine/causes.h"
#include "scan.h"

enum { LOOK_AHEAD = 32 };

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

struct counting {
    bool *foreign_leaves[SIDES]; /* by location; NULL in a profile of waiting */
    struct table tables[TASK_MAX_PARTS];
};

static bool *find_foreign_leaves(const struct side *side)
{
    const struct profile *profile = side->profile;
    bool *locations = memory_resize(NULL, profile->locations.count, sizeof *locations);
    for (size_t location = 0; location < profile->locations.count; location++)
        locations[location] = side->frame_flags[profile->frame_starts.items[location]] & FRAME_FOREIGN;
    return locations;
}

static bool ends_in_own_code(const struct scan *scan, const bool *foreign_leaves)
{
    const struct profile *profile = scan->side->profile;
    if (profile_sample_count(profile) - scan_index(scan) > LOOK_AHEAD)
        __builtin_prefetch(profile->stacks.items +
                           profile->stack_starts.items[scan_index(scan) + LOOK_AHEAD]);
    const struct index_run locations = scan_locations(scan);
    return !locations.count || !foreign_leaves[locations.items[0]];
}

static void count_part(void *context, size_t part, struct scan *scan)
{
    struct counting *counting = context;
    const struct result *result = scan->result;
    struct table table = {memory_indexes(result->node_count),
                          memory_indexes(result->table->categories.count)};
    while (scan_next(scan)) {
        const bool *foreign_leaves = counting->foreign_leaves[scan->side_index];
        /* A wait is no work, even if it has no stack. */
        if (foreign_leaves && result->summary.meaning != MEANS_WALL && ends_in_own_code(scan, foreign_leaves))
            continue;
        const uint32_t category = sample_category(result, scan->side, scan_index(scan));
        if (foreign_leaves && category == OWN_CODE)
            continue;
        counter_add(counter_of(&table, ALL_NODE, category), scan, true);
        if (foreign_leaves)
            counter_add(counter_of(&table, scan->side->node_of[scan_leaf(scan)], category), scan, true);
        else
            count_wait(&table, scan, category);
    }
    counting->tables[part] = table;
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

/* What is left of a node's flat was spent in its own code. False if that is nothing. */
static bool find_own_code(const struct result *result, const struct table *table, uint32_t node,
                          struct tally *own)
{
    *own = (struct tally){0};
    const uint32_t end = node == ALL_NODE ? result->node_count : node + 1;
    bool any = false;
    for (size_t side = 0; side < SIDES; side++) {
        for (uint32_t each = node; each < end; each++)
            sum_add(&own->flat[side], result->tallies[each].flat[side]);
        for (uint32_t at = table->first[node]; at != NONE; at = table->counted.items[at].next) {
            const struct sum charged = table->counted.items[at].counter.tally.flat[side];
            sum_add(&own->flat[side], (struct sum){-charged.value, -charged.count});
        }
        own->cum[side] = own->flat[side];
        any |= own->flat[side].value || own->flat[side].count;
    }
    return any;
}

static void make_rows(struct result *result, const struct table *table, bool with_own_code)
{
    const struct counted *counted = table->counted.items;
    const struct category *categories = result->table->categories.items;
    struct cause_row *rows = result->causes =
        memory_resize(NULL, table->counted.count + (with_own_code ? result->node_count : 0), sizeof *rows);
    uint32_t *starts = result->cause_starts = memory_zeroed((size_t)result->node_count + 1, sizeof *starts);
    for (uint32_t node = 0, end = 0; node < result->node_count; starts[++node] = end) {
        struct tally own;
        if (with_own_code && find_own_code(result, table, node, &own))
            rows[end++] = (struct cause_row){node, &categories[OWN_CODE], figures_of(result, &own)};
        for (uint32_t at = table->first[node]; at != NONE; at = counted[at].next)
            rows[end++] = (struct cause_row){node, &categories[counted[at].category],
                                             figures_of(result, &counted[at].counter.tally)};
        if (end - starts[node] > 1)
            qsort(rows + starts[node], end - starts[node], sizeof *rows, compare_rows);
    }
}

void causes_add_up(struct result *result, const struct task *task)
{
    if (!result_has_causes(result))
        return;
    const bool of_work = !meaning_is_waiting(result->summary.meaning);
    struct counting counting = {0};
    for (size_t side = 0; of_work && side < result->side_count; side++)
        counting.foreign_leaves[side] = find_foreign_leaves(&result->sides[side]);
    struct scan whole;
    scan_begin(&whole, result, task);
    whole.without_stacks = true;
    const size_t count = scan_in_parts(&whole, count_part, &counting);
    scan_end(&whole);
    for (size_t i = 1; i < count; i++)
        merge(counting.tables, &counting.tables[i], result->node_count);
    make_rows(result, counting.tables, of_work);
    table_free(counting.tables);
    for (size_t side = 0; side < SIDES; side++)
        free(counting.foreign_leaves[side]);
}
