/* Growing a tree, as far as it is looked at. */
#include <string.h>

#include "branches.h"
#include "ptui/base/hash.h"

/* Settling goes beyond the children while that is cheap, so that deep or small trees take few passes. */
enum { CHEAP_STEPS = 50000, CHEAP_BRANCHES = 20000 };

static uint32_t add_branch(struct tree *tree, uint32_t parent, uint32_t node)
{
    const uint32_t index = (uint32_t)tree->branches.count;
    struct branch branch = {
        .node = node, .first_child = NONE, .next_sibling = NONE, .first_loop = NONE, .first_waiting = NONE};
    if (parent != NONE) {
        branch.depth = tree->branches.items[parent].depth + 1;
        branch.next_sibling = tree->branches.items[parent].first_child;
        tree->branches.items[parent].first_child = index;
        idmap_set(&tree->children, idmap_pair(parent, node), index);
    }
    vec_push(&tree->branches, branch);
    return index;
}

static void add_lap(struct tree *tree, uint32_t branch, const struct lap *lap, const struct scan *scan)
{
    uint32_t *key = tree->tracer.via.items + lap->start;
    key[0] = branch;
    const uint32_t index = intern_add(&tree->loop_keys, key, lap->length * sizeof *key);
    if (index >= tree->loops.count) {
        vec_push(&tree->loops, (struct loop){.next = tree->branches.items[branch].first_loop});
        tree->branches.items[branch].first_loop = index;
    }
    struct loop *loop = &tree->loops.items[index];
    loop->laps = loop->counter.last_sample == scan->sample + 1 ? loop->laps + 1 : 1;
    loop->most_laps = loop->laps > loop->most_laps ? loop->laps : loop->most_laps;
    counter_add(&loop->counter, scan, false);
}

/* Counts the traced sample in a branch of its path. `*lap` follows along in the tracer's laps. */
static void arrive(struct tree *tree, uint32_t index, const struct scan *scan, size_t *lap)
{
    const struct path_tracer *tracer = &tree->tracer;
    struct branch *branch = &tree->branches.items[index];
    sum_add(&branch->tally.cum[scan->side_index], scan->weight);
    if (path_is_flat(tree->result, tracer->shape, branch->node, tracer->root_is_leaf,
                     branch->depth + 1 == tracer->path.count))
        sum_add(&branch->tally.flat[scan->side_index], scan->weight);
    for (; *lap < tracer->laps.count && tracer->laps.items[*lap].position <= branch->depth; ++*lap)
        if (tracer->laps.items[*lap].position == branch->depth)
            add_lap(tree, index, &tracer->laps.items[*lap], scan);
}

static void wait_at(struct tree *tree, uint32_t index, uint32_t waiter)
{
    struct branch *branch = &tree->branches.items[index];
    if (branch->depth + 1 < tree->tracer.path.count) {
        tree->waiters.items[waiter].next = branch->first_waiting;
        branch->first_waiting = waiter;
    }
}

/* A branch of a node without a name also stands for its aliases, and one of ptui's own may have no cum. */
static bool is_too_light(const struct tree *tree, uint32_t index)
{
    const struct node *node = &tree->result->nodes.items[index];
    return tree->least_cum && !node->unnamed && !node->synthetic &&
           magnitude(tree->result->tallies[index].cum[AFTER].value) < tree->least_cum;
}

/* Takes the traced sample from `branch` down by at least one level, and by at most `levels`. */
static void push_down(struct tree *tree, uint32_t branch, uint32_t waiter, const struct scan *scan,
                      size_t levels, size_t most_branches)
{
    const index_vec *path = &tree->tracer.path;
    const size_t first = tree->branches.items[branch].depth + 1;
    size_t lap = 0;
    for (size_t depth = first; depth < path->count && depth < first + levels; depth++) {
        if (is_too_light(tree, path->items[depth]))
            return;
        const uint32_t child = idmap_get(&tree->children, idmap_pair(branch, path->items[depth]));
        if (child == NONE && depth > first && tree->branches.count >= most_branches)
            break;
        branch = child == NONE ? add_branch(tree, branch, path->items[depth]) : child;
        arrive(tree, branch, scan, &lap);
    }
    wait_at(tree, branch, waiter);
}

bool tree_settle(struct tree *tree, uint32_t branch, const struct task *task)
{
    size_t waiting = 0;
    for (uint32_t at = tree->branches.items[branch].first_waiting; at != NONE && waiting < CHEAP_STEPS;
         at = tree->waiters.items[at].next)
        waiting++;
    if (!waiting)
        return true;
    const size_t depth = tree->branches.items[branch].depth, levels = 1 + depth / 2 + CHEAP_STEPS / waiting;
    const size_t most_branches = tree->branches.count + CHEAP_BRANCHES + depth;
    struct scan scan;
    scan_begin(&scan, tree->result, task);
    scan.marks_truncated = true;
    while (tree->branches.items[branch].first_waiting != NONE && !task_cancelled(task)) {
        const uint32_t waiter = tree->branches.items[branch].first_waiting;
        tree->branches.items[branch].first_waiting = tree->waiters.items[waiter].next;
        scan_jump(&scan, tree->waiters.items[waiter].sample);
        (void)path_trace(&tree->tracer, &scan);
        push_down(tree, branch, waiter, &scan, levels, most_branches);
    }
    scan_end(&scan);
    return tree->branches.items[branch].first_waiting == NONE;
}

struct tree *tree_create(struct result *result, struct tree_shape shape, const struct task *task)
{
    struct tree *tree = memory_zeroed(1, sizeof *tree);
    tree->result = result_retain(result);
    path_tracer_init(&tree->tracer, result, shape);
    const uint32_t root = add_branch(tree, NONE, shape.root);

    struct scan scan;
    path_scan_begin(&scan, result, shape, task);
    while (scan_next(&scan)) {
        if (path_trace(&tree->tracer, &scan)) {
            size_t lap = 0;
            arrive(tree, root, &scan, &lap);
            vec_push(&tree->waiters, (struct waiter){scan.sample, NONE});
            push_down(tree, root, (uint32_t)tree->waiters.count - 1, &scan, 1, 0);
        }
    }
    scan_end(&scan);
    if (!task_cancelled(task))
        return tree;
    tree_free(tree);
    return NULL;
}

uint64_t tree_child_key(const struct tree *tree, uint64_t parent, uint32_t node)
{
    const char *label = tree->result->nodes.items[node].label;
    return hash_bytes(label, strlen(label), parent);
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    vec_free(&tree->matches);
    vec_free(&tree->waiters);
    vec_free(&tree->loops);
    intern_free(&tree->loop_keys);
    idmap_free(&tree->children);
    vec_free(&tree->branches);
    path_tracer_free(&tree->tracer);
    result_release(tree->result);
    free(tree);
}
