/* Visiting the branches of a tree in order. */
#include <string.h>

#include "branches.h"

/* The walk keeps its own stack, since a path can be deeper than the call stack allows. */
struct errand {
    uint32_t branch;
    bool leaving, first_child;
    uint64_t parent_key;
};

struct walk {
    struct tree *tree;
    VEC(struct errand) errands;
    VEC(struct tree_loop) loops;
    uint32_t *times_above; /* by node */
};

static int compare_loops(const void *first, const void *second, void *context)
{
    const struct tree_loop *a = first, *b = second;
    const struct node *nodes = context;
    int order = figures_order_by_cum(&a->figures, &b->figures);
    order = order ? order : ORDER(a->via_count, b->via_count);
    for (size_t i = 0; !order && i < a->via_count; i++)
        order = strcmp(nodes[a->via[i]].label, nodes[b->via[i]].label);
    return order;
}

static void gather_loops(struct walk *walk, const struct branch *branch)
{
    const struct tree *tree = walk->tree;
    walk->loops.count = 0;
    for (uint32_t index = branch->first_loop; index != NONE; index = tree->loops.items[index].next) {
        const struct loop *loop = &tree->loops.items[index];
        const uint32_t *key = intern_record(&tree->loop_keys, index);
        vec_push(&walk->loops,
                 (struct tree_loop){key + 1, intern_size(&tree->loop_keys, index) / sizeof *key - 1,
                                    figures_of(tree->result, &loop->counter.tally), loop->most_laps + 1});
    }
    vec_sort(&walk->loops, compare_loops, tree->result->nodes.items);
}

/* Lightest first, as errands are taken from the end. */
static int compare_errands(const void *first, const void *second, void *context)
{
    const struct tree *tree = context;
    const struct branch *a = &tree->branches.items[((const struct errand *)second)->branch];
    const struct branch *b = &tree->branches.items[((const struct errand *)first)->branch];
    const struct figures x = figures_of(tree->result, &a->tally), y = figures_of(tree->result, &b->tally);
    const int order = figures_order_by_cum(&x, &y);
    return order ? order
                 : strcmp(tree->result->nodes.items[a->node].label, tree->result->nodes.items[b->node].label);
}

static void plan_children(struct walk *walk, uint32_t parent, uint64_t key)
{
    const struct branch *branches = walk->tree->branches.items;
    const size_t first = walk->errands.count;
    for (uint32_t child = branches[parent].first_child; child != NONE; child = branches[child].next_sibling)
        vec_push(&walk->errands, (struct errand){.branch = child, .parent_key = key});
    if (walk->errands.count == first)
        return;
    qsort_r(walk->errands.items + first, walk->errands.count - first, sizeof(struct errand), compare_errands,
            walk->tree);
    vec_last(&walk->errands).first_child = true;
}

static struct tree_visit describe(struct walk *walk, const struct errand *errand)
{
    const struct result *result = walk->tree->result;
    const struct branch *branch = &walk->tree->branches.items[errand->branch];
    gather_loops(walk, branch);
    return (struct tree_visit){
        .node = branch->node,
        .depth = branch->depth,
        .key = tree_child_key(walk->tree, errand->parent_key, branch->node),
        .figures = figures_of(result, &branch->tally),
        .has_children = branch->first_child != NONE || branch->first_waiting != NONE,
        .first_child = errand->first_child,
        .repeats = walk->times_above[branch->node] && result->nodes.items[branch->node].recursive,
        .loops = walk->loops.items,
        .loop_count = walk->loops.count,
    };
}

void tree_walk(struct tree *tree, struct tree_visitor visitor, const struct task *task)
{
    struct walk walk = {.tree = tree,
                        .times_above = memory_zeroed(tree->result->nodes.count, sizeof(uint32_t))};
    vec_push(&walk.errands, (struct errand){.first_child = true, .parent_key = tree_key_above_root(tree)});
    while (walk.errands.count && !task_cancelled(task)) {
        const struct errand errand = vec_last(&walk.errands);
        const uint32_t node = tree->branches.items[errand.branch].node;
        if (errand.leaving) {
            walk.errands.count--;
            walk.times_above[node]--;
            if (visitor.leave)
                visitor.leave(visitor.context);
            continue;
        }
        const struct tree_visit visit = describe(&walk, &errand);
        vec_last(&walk.errands).leaving = true;
        walk.times_above[node]++;
        if (visitor.enter(visitor.context, &visit) == TREE_DESCEND && tree_settle(tree, errand.branch, task))
            plan_children(&walk, errand.branch, visit.key);
    }
    free(walk.times_above);
    vec_free(&walk.loops);
    vec_free(&walk.errands);
}
