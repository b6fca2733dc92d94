/* A tree, whose branches are visited in order and split as far as that goes. */
#include <string.h>

#include "loops.h"
#include "tree_state.h"

/* The walk keeps its own stack, since a path can be deeper than the call stack allows. */
struct errand {
    uint32_t branch;
    bool leaving, first_child;
    uint64_t parent_key;
};

struct walk {
    struct tree *tree;
    VEC(struct errand) errands;
    loop_list loops;
    uint32_t *times_above; /* by node */
};

/* Lightest first, as errands are taken from the end. */
static int compare_errands(const void *first, const void *second, void *context)
{
    const struct tree *tree = context;
    const struct branch *a = &tree->branches.list.items[((const struct errand *)second)->branch];
    const struct branch *b = &tree->branches.list.items[((const struct errand *)first)->branch];
    const struct figures x = figures_of(tree->branches.result, &a->tally),
                         y = figures_of(tree->branches.result, &b->tally);
    const int order = figures_order_by_cum(&x, &y);
    return order ? order : nodes_order_by_label(tree->branches.result->nodes, a->node, b->node);
}

static void plan_children(struct walk *walk, uint32_t parent, uint64_t key)
{
    branches_split(&walk->tree->branches, parent);
    const struct branch *branch = &walk->tree->branches.list.items[parent];
    const size_t first = walk->errands.count;
    for (uint32_t child = branch->first_child; child < branch->first_child + branch->child_count; child++)
        vec_push(&walk->errands, (struct errand){.branch = child, .parent_key = key});
    if (walk->errands.count == first)
        return;
    qsort_r(walk->errands.items + first, walk->errands.count - first, sizeof(struct errand), compare_errands,
            walk->tree);
    vec_last(&walk->errands).first_child = true;
}

uint64_t tree_key_below(const struct tree *tree, uint64_t parent, uint32_t node)
{
    const char *label = tree->branches.result->nodes[node].label;
    return hash_bytes(label, strlen(label), parent);
}

static struct tree_visit describe(struct walk *walk, const struct errand *errand)
{
    const struct result *result = walk->tree->branches.result;
    const struct branch *branch = &walk->tree->branches.list.items[errand->branch];
    loops_gather(&walk->loops, &walk->tree->branches, errand->branch);
    return (struct tree_visit){
        .branch = errand->branch,
        .node = branch->node,
        .depth = branch->depth,
        .key = tree_key_below(walk->tree, errand->parent_key, branch->node),
        .figures = figures_of_node(result, branch->node, &branch->tally),
        .has_children = branch->has_children,
        .first_child = errand->first_child,
        .repeats = walk->times_above[branch->node] && result->marks[branch->node].recursive,
        .loops = walk->loops.items,
        .loop_count = walk->loops.count,
    };
}

void tree_walk(struct tree *tree, struct tree_visitor visitor, const struct task *task)
{
    struct walk walk = {.tree = tree,
                        .times_above = memory_zeroed(tree->branches.result->node_count, sizeof(uint32_t))};
    vec_push(&walk.errands, (struct errand){.first_child = true, .parent_key = tree_key_above_root(tree)});
    while (walk.errands.count && !task_cancelled(task)) {
        const struct errand errand = vec_last(&walk.errands);
        const uint32_t node = tree->branches.list.items[errand.branch].node;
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
        if (visitor.enter(visitor.context, &visit) == TREE_DESCEND)
            plan_children(&walk, errand.branch, visit.key);
    }
    free(walk.times_above);
    vec_free(&walk.loops);
    vec_free(&walk.errands);
}

struct tree *tree_create(struct result *result, struct tree_shape shape, const struct task *task)
{
    struct tree *tree = memory_zeroed(1, sizeof *tree);
    const bool has_loops = granularity_has_names(result->summary.query.granularity);
    if (branches_create(&tree->branches, result, shape, has_loops, task))
        return tree;
    tree_free(tree);
    return NULL;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    vec_free(&tree->matches);
    branches_free(&tree->branches);
    free(tree);
}
