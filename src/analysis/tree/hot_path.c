/* The way down the tree that most of the profile takes. */
#include "branches.h"
#include "ptui/analysis/views/findings.h"

/* A call is followed while it has a quarter of its caller, and a tenth of the whole. */
enum { PARTS_OF_CALLER = 4, PARTS_OF_WHOLE = 10 };

struct follower {
    struct hot_path path;
    uint64_t least_cum;
};

static enum tree_step follow(void *context, const struct tree_visit *visit)
{
    struct follower *follower = context;
    struct hot_path *path = &follower->path;
    if (!visit->depth)
        return TREE_DESCEND;
    const uint64_t cum = magnitude(visit->figures.cum);
    const bool is_heavy = cum >= magnitude(path->value) / PARTS_OF_CALLER && cum >= follower->least_cum;
    if (!visit->first_child || visit->depth != path->nodes.count + 1 || (path->nodes.count && !is_heavy))
        return TREE_PASS;
    vec_push(&path->nodes, visit->node);
    path->value = visit->figures.cum;
    return TREE_DESCEND;
}

struct hot_path hot_path_find(struct result *result, const struct task *task)
{
    const struct summary *summary = &result->summary;
    struct tree *tree = tree_create(result, (struct tree_shape){.root = result->all_node}, task);
    if (!tree)
        return (struct hot_path){0};
    struct follower follower = {
        .least_cum = magnitude(figures_of(result, &tree->branches.items[0].tally).cum) / PARTS_OF_WHOLE};
    /* Of plain sums, no branch has more than its function has in all. That spares most of a wide tree. */
    if (!summary->comparing && !summary->has_negatives && !summary->query.mean)
        tree->least_cum = follower.least_cum;
    tree_walk(tree, (struct tree_visitor){follow, NULL, &follower}, task);
    tree_free(tree);
    return follower.path;
}
