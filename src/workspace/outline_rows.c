/* Which branches of an outline are visible, and which of them share a row. */
#include "outline_state.h"
#include "ptui/base/hash.h"

/* An interpreter's dispatch loop can have hundreds, which would bury its children. */
enum { LOOPS_LISTED = 4 };

/* What a chain must pass on of its first wrapper's cum, so that small losses do not add up unseen. */
static const double least_passed = 0.97;

bool outline_is_users(const struct result *result, uint32_t node)
{
    const struct node *row = result_node(result, node);
    return !row->synthetic && result_routine(result, row->routine)->owner == OWNER_USER;
}

/* The call by which the user's code leaves for a library is where it can be changed, however little of the
 * cost is its own. Among callers, the nearest is what was asked for. */
static bool is_of_interest(const struct outline *outline, const struct tree_visit *visit, uint32_t callee)
{
    const uint32_t nearest = outline->shape.root == result_all_node(outline->result) ? 2 : 1;
    return visit->loop_count || visit->repeats || result_node(outline->result, visit->node)->synthetic ||
           (outline->shape.callers && visit->depth <= nearest) ||
           (outline_is_users(outline->result, visit->node) && !outline_is_users(outline->result, callee));
}

struct outline_level outline_enter(const struct outline *outline, outline_levels *levels,
                                   const struct tree_visit *visit)
{
    levels->count = visit->depth;
    const struct outline_level *parent = visit->depth ? &vec_last(levels) : NULL;
    /* Where stacks start, or end, each is a row of its own. */
    const bool is_heir =
        parent && parent->heir.node == visit->node && parent->node != result_all_node(outline->result);
    const bool leads_to_match =
        visit->depth + 1 < outline->revealed.count && outline->revealed.items[visit->depth] == visit->key;
    const uint32_t state = leads_to_match ? 1 : idmap_get(&outline->opened, visit->key);
    struct outline_level level = {visit->node, {NONE, 0}};
    if (visit->has_children && (state == NONE ? !parent || is_heir : state)) {
        level.heir = tree_heir_of(outline->tree, visit);
        const bool passes_on = is_heir && level.heir.node != NONE;
        /* A row that only leads to one more is not worth a key. */
        level.open = state != NONE || !parent || passes_on;
        level.is_wrapper =
            passes_on &&
            !is_of_interest(outline, visit, outline->shape.callers ? parent->node : level.heir.node);
    }
    vec_push(levels, level);
    return level;
}

struct flattening {
    const struct outline *outline;
    outline_levels levels;
    index_vec level_rows; /* the row of each level */
    double passed;        /* by the chain in the last row */
    struct outline_rows rows;
};

static void add_loop_rows(struct outline_rows *rows, const struct tree_visit *visit, uint32_t depth)
{
    const size_t listed = visit->loop_count < LOOPS_LISTED ? visit->loop_count : LOOPS_LISTED;
    for (size_t i = 0; i < listed; i++) {
        const struct tree_loop *loop = &visit->loops[i];
        vec_push(&rows->rows,
                 (struct outline_row){.node = visit->node,
                                      .depth = depth,
                                      .key = hash_number(visit->key + i),
                                      .figures = loop->figures,
                                      .is_loop = true,
                                      .loop_depth = loop->depth,
                                      .via = (uint32_t)rows->via.count,
                                      .via_count = (uint32_t)loop->via_count,
                                      .lighter_loops =
                                          i + 1 == listed ? (uint32_t)(visit->loop_count - listed) : 0});
        for (size_t step = 0; step < loop->via_count; step++)
            vec_push(&rows->via, loop->via[step]);
    }
}

static bool stands_apart(const struct outline *outline, uint64_t key)
{
    for (size_t i = 0; i < outline->revealed_apart.count; i++)
        if (outline->revealed_apart.items[i] == key)
            return true;
    return idmap_get(&outline->apart, key) == 1;
}

static enum tree_step add_row(void *context, const struct tree_visit *visit)
{
    struct flattening *flattening = context;
    const struct outline *outline = flattening->outline;
    struct outline_rows *rows = &flattening->rows;
    const uint32_t above = visit->depth ? flattening->level_rows.items[visit->depth - 1] : NONE;
    struct outline_row *parent = above == NONE ? NULL : &rows->rows.items[above];
    if (parent && parent->is_chain && !visit->first_child)
        return TREE_PASS;
    const struct outline_level level = outline_enter(outline, &flattening->levels, visit);
    const bool folds =
        level.is_wrapper && visit->node != outline->node_apart && !stands_apart(outline, visit->key);
    flattening->level_rows.count = visit->depth;
    if (folds && parent && parent->via_count && flattening->passed * level.heir.share >= least_passed) {
        flattening->passed *= level.heir.share;
        parent->is_chain = true;
        parent->via_count++;
        vec_push(&rows->via, visit->node);
        vec_push(&flattening->level_rows, above);
        return TREE_DESCEND;
    }
    const outline_levels *levels = &flattening->levels;
    if (level.is_wrapper && parent && levels->items[visit->depth - 1].is_wrapper &&
        !levels->items[visit->depth - 2].is_wrapper)
        parent->heads_chain = true;
    const struct outline_row row = {.node = visit->node,
                                    .depth = parent ? parent->depth + 1 : 0,
                                    .key = visit->key,
                                    .figures = visit->figures,
                                    .has_children = visit->has_children,
                                    .open = level.open,
                                    .repeats = visit->repeats || visit->loop_count,
                                    .via = (uint32_t)rows->via.count,
                                    .via_count = folds};
    vec_push(&flattening->level_rows, (uint32_t)rows->rows.count);
    vec_push(&rows->rows, row);
    if (folds) {
        flattening->passed = level.heir.share;
        vec_push(&rows->via, visit->node);
    }
    if (level.open || !visit->has_children)
        add_loop_rows(rows, visit, row.depth + 1);
    return level.open ? TREE_DESCEND : TREE_PASS;
}

struct outline_rows outline_flatten(struct outline *outline, const struct task *task)
{
    struct flattening flattening = {.outline = outline};
    tree_walk(outline->tree, (struct tree_visitor){add_row, NULL, &flattening}, task);
    vec_free(&flattening.levels);
    vec_free(&flattening.level_rows);
    return flattening.rows;
}

void outline_rows_free(struct outline_rows *rows)
{
    vec_free(&rows->rows);
    vec_free(&rows->via);
}
