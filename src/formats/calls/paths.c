#include "paths.h"

uint32_t paths_extend(struct paths *paths, uint32_t parent, uint32_t location, uint32_t function)
{
    const uint32_t path = first_pairs_add(&paths->children, location, parent, (uint32_t)paths->list.count);
    const uint32_t depth = parent == NONE ? 1 : paths->list.items[parent].depth + 1;
    if (path == paths->list.count)
        vec_push(&paths->list, (struct path){parent, location, depth, function, NONE});
    return path;
}

void paths_add(struct paths *paths, uint32_t path, size_t metric, int64_t value)
{
    const size_t width = paths->graph->builder->profile->metrics.count;
    struct path *own = &paths->list.items[path];
    if (own->row == NONE) {
        own->row = (uint32_t)(paths->values.count / width);
        paths->frames += own->depth;
        for (size_t i = 0; i < width; i++)
            vec_push(&paths->values, 0);
    }
    paths->values.items[own->row * width + metric] += value;
}

/* What the file states, less what the stacks give, for a function or for a pair of them. */
struct ledger {
    size_t width;
    struct idmap rows; /* by caller and callee */
    VEC(struct call_correction) keys;
    VEC(bool) is_known;
    value_vec values;
};

static void state(struct ledger *ledger, uint32_t caller, uint32_t callee, const int64_t *values,
                  bool is_known)
{
    const uint32_t row = idmap_add(&ledger->rows, idmap_pair(caller, callee), (uint32_t)ledger->keys.count);
    if (row == ledger->keys.count) {
        vec_push(&ledger->keys, (struct call_correction){caller, callee});
        vec_push(&ledger->is_known, true);
        for (size_t i = 0; i < ledger->width; i++)
            vec_push(&ledger->values, 0);
    }
    ledger->is_known.items[row] &= is_known;
    for (size_t i = 0; is_known && i < ledger->width; i++)
        ledger->is_known.items[row] &=
            !__builtin_add_overflow(ledger->values.items[row * ledger->width + i], values[i],
                                    &ledger->values.items[row * ledger->width + i]);
}

/* `row` may be NONE. */
static void deduct(const struct ledger *ledger, uint32_t row, const int64_t *values)
{
    for (size_t i = 0; row != NONE && ledger->is_known.items[row] && i < ledger->width; i++)
        ledger->values.items[row * ledger->width + i] -= values[i];
}

/* Returns, by path, all that ends at or below it. Only paths that go on are of interest, and have a row in
 * `rows`. */
static int64_t *add_up_below(const struct paths *paths, uint32_t *rows)
{
    const size_t width = paths->graph->width, stride = paths->graph->builder->profile->metrics.count;
    uint32_t count = 0;
    for (size_t at = 0; at < paths->list.count; at++)
        if (paths->list.items[at].parent != NONE && rows[paths->list.items[at].parent] == NONE)
            rows[paths->list.items[at].parent] = count++;
    int64_t *sums = memory_zeroed(count, width * sizeof *sums);
    for (size_t at = paths->list.count; at-- > 0;) {
        const struct path *path = &paths->list.items[at];
        const int64_t *own = path->row == NONE ? NULL : paths->values.items + path->row * stride;
        for (size_t i = 0; path->parent != NONE && i < width; i++)
            sums[rows[path->parent] * width + i] +=
                (own ? own[i] : 0) + (rows[at] == NONE ? 0 : sums[rows[at] * width + i]);
    }
    return sums;
}

/* The ledger's rows for a path's function and for the call of it; NONE for one that the path has further up.
 */
struct entry_rows {
    uint32_t function, call;
};

static struct entry_rows find_entry_rows(const struct path *list, const struct ledger *ledger, size_t at)
{
    const uint32_t callee = list[at].function,
                   caller = list[at].parent == NONE ? NONE : list[list[at].parent].function;
    bool is_first = true, is_first_call = caller != NONE;
    for (uint32_t above = list[at].parent; above != NONE; above = list[above].parent) {
        is_first &= list[above].function != callee;
        is_first_call &= list[above].function != callee || list[above].parent == NONE ||
                         list[list[above].parent].function != caller;
    }
    return (struct entry_rows){is_first ? idmap_get(&ledger->rows, idmap_pair(NONE, callee)) : NONE,
                               is_first_call ? idmap_get(&ledger->rows, idmap_pair(caller, callee)) : NONE};
}

/* Each stack counts at the outermost place where it has the function, or the call. */
static void deduct_stacks(const struct paths *paths, const struct ledger *ledger)
{
    const struct path *list = paths->list.items;
    const size_t width = ledger->width, stride = paths->graph->builder->profile->metrics.count;
    uint32_t *rows = memory_indexes(paths->list.count);
    int64_t *sums = add_up_below(paths, rows);
    struct entry_rows entry = {NONE, NONE};
    for (size_t at = 0; at < paths->list.count; at++) {
        if (!at || list[at].parent != list[at - 1].parent || list[at].function != list[at - 1].function)
            entry = find_entry_rows(list, ledger, at);
        const int64_t *parts[] = {list[at].row == NONE ? NULL : paths->values.items + list[at].row * stride,
                                  rows[at] == NONE ? NULL : sums + rows[at] * width};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            if (parts[i]) {
                deduct(ledger, entry.function, parts[i]);
                deduct(ledger, entry.call, parts[i]);
            }
        }
    }
    free(sums);
    free(rows);
}

static void add_corrections(const struct paths *paths)
{
    const struct call_graph *graph = paths->graph;
    const struct call_node *nodes = graph->nodes.items;
    struct ledger ledger = {graph->width};
    for (size_t node = 0; node < graph->nodes.count; node++)
        if (nodes[node].states_cum)
            state(&ledger, NONE, nodes[node].location, graph->cums.items + node * graph->width, true);
    for (size_t at = 0; at < graph->edges.count; at++) {
        const struct call_edge *edge = &graph->edges.items[at];
        state(&ledger, nodes[edge->caller].location, nodes[edge->callee].location,
              graph->edge_values.items + at * graph->width, edge->counts_once);
    }
    if (ledger.keys.count)
        deduct_stacks(paths, &ledger);
    for (size_t at = 0; at < ledger.values.count; at++) {
        struct call_correction correction = ledger.keys.items[at / ledger.width];
        correction.metric = (uint32_t)(at % ledger.width);
        correction.value = ledger.values.items[at];
        if (correction.value && ledger.is_known.items[at / ledger.width])
            vec_push(&graph->builder->profile->corrections.list, correction);
    }
    idmap_free(&ledger.rows);
    vec_free(&ledger.keys);
    vec_free(&ledger.is_known);
    vec_free(&ledger.values);
}

void paths_finish(struct paths *paths)
{
    struct builder *builder = paths->graph->builder;
    const size_t width = builder->profile->metrics.count;
    const struct path *list = paths->list.items;
    index_vec stack = {0};
    vec_reserve(&builder->profile->stacks, paths->frames + 2 * paths->graph->edges.count);
    for (uint32_t leaf = 0, parent = NONE; leaf < paths->list.count; leaf++) {
        if (list[leaf].row == NONE)
            continue;
        if (!stack.count || list[leaf].parent != parent) {
            stack.count = 0;
            for (uint32_t at = leaf; at != NONE; at = list[at].parent)
                vec_push(&stack, list[at].location);
        }
        parent = list[leaf].parent;
        stack.items[0] = list[leaf].location;
        builder_add_sample(builder, &(struct builder_sample){{stack.items, stack.count},
                                                             paths->values.items + list[leaf].row * width,
                                                             width});
    }
    vec_free(&stack);
    if (paths->graph->edges.count)
        add_corrections(paths);
}

void paths_free(struct paths *paths)
{
    vec_free(&paths->list);
    first_pairs_free(&paths->children);
    vec_free(&paths->values);
}
