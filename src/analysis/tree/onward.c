#include "ptui/analysis/tree/onward.h"

#include <math.h>

#include "tree_state.h"

/* An heir leaves a hundredth to the rest. Under five samples, chance moves a figure by half. */
enum { PARTS_OF_WRAPPER = 100, PARTS_OF_PARENT = 4, FEWEST_SAMPLES = 5 };

/* How a branch's cum divides. Sizes are magnitudes, so changes that cancel out still count. */
struct division {
    uint32_t heaviest; /* a branch, or NONE */
    struct figures whole, first;
    double first_size, second_size, children_size;
    double own_size; /* of the paths that end at the branch */
};

static double size_of(const struct figures *figures)
{
    return (double)magnitude(figures->summed.cum);
}

static struct division divide(struct branches *branches, uint32_t index)
{
    branches_split(branches, index);
    const struct result *result = branches->result;
    const struct branch *list = branches->list.items, *parent = &list[index];
    struct division division = {.heaviest = NONE, .whole = figures_of(result, &parent->tally)};
    double own = (double)division.whole.summed.cum;
    for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count; child++) {
        const struct figures figures = figures_of(result, &list[child].tally);
        int order = division.heaviest == NONE ? -1 : figures_order_by_cum(&figures, &division.first);
        if (!order)
            order = nodes_order_by_label(result->nodes, list[child].node, list[division.heaviest].node);
        double other_size = size_of(&figures);
        own -= (double)figures.summed.cum;
        division.children_size += other_size;
        if (order < 0) {
            division.heaviest = child;
            division.first = figures;
            SWAP(double, division.first_size, other_size);
        }
        division.second_size = fmax(division.second_size, other_size);
    }
    division.own_size = fabs(own);
    return division;
}

uint32_t branches_heaviest_child(struct branches *branches, uint32_t index, struct figures *figures)
{
    const struct division division = divide(branches, index);
    *figures = division.first;
    return division.heaviest;
}

/* In a comparison the heir must have both the amounts and their change. */
static struct tree_heir heir_in(const struct branches *branches, uint32_t index,
                                const struct division *division)
{
    if (division->heaviest == NONE)
        return (struct tree_heir){NONE, 0};
    const struct branch *parent = &branches->list.items[index],
                        *child = &branches->list.items[division->heaviest];
    const double all = division->children_size + division->own_size;
    if (parent->size - child->size > parent->size / PARTS_OF_WRAPPER ||
        all - division->first_size > all / PARTS_OF_WRAPPER)
        return (struct tree_heir){NONE, 0};
    return (struct tree_heir){child->node, all > 0 ? division->first_size / all : 1};
}

struct tree_heir tree_heir_of(struct tree *tree, const struct tree_visit *visit)
{
    const struct division division = divide(&tree->branches, visit->branch);
    return heir_in(&tree->branches, visit->branch, &division);
}

/* Whether the descent stops at the branch, and if so sets the reason. */
static bool stops(const struct branches *branches, uint32_t index, const struct division *division,
                  double least_size, enum tree_stop *stop)
{
    const struct summary *summary = &branches->result->summary;
    const double first = division->first_size, all = division->children_size + division->own_size;
    const bool stands_out =
        2 * first > all || (first * PARTS_OF_PARENT >= all && 2 * first >= 3 * division->second_size);
    const int64_t samples = division->first.samples.cum;
    if (heir_in(branches, index, division).node != NONE)
        return false;
    if (division->own_size > first && division->own_size * PARTS_OF_PARENT >= all)
        *stop = STOP_OWN;
    else if (!stands_out)
        *stop = STOP_SPREADS;
    else if (summary->counts_samples && !summary->comparing && samples > 0 && samples < FEWEST_SAMPLES)
        *stop = STOP_NOISE;
    else if (first < least_size)
        *stop = STOP_SLIGHT;
    else
        return false;
    return true;
}

struct tree_descent tree_descend(struct tree *tree, const struct tree_visit *start, struct descent_rule rule,
                                 tree_keys *keys, const struct task *task)
{
    struct branches *branches = &tree->branches;
    const double least_size = size_of(&start->figures) * rule.least_share;
    /* Noise in a caller can hide a real change below it, so the path is cut back only once it is known. */
    struct tree_descent here, last_sure = {0};
    size_t sure_count = 0;
    keys->count = 0;
    vec_push(keys, start->key);
    for (uint32_t index = start->branch;;) {
        const struct division division = divide(branches, index);
        const struct branch *list = branches->list.items;
        here = (struct tree_descent){STOP_END,
                                     list[index].node,
                                     list[index].child_count,
                                     division.heaviest == NONE ? NONE : list[division.heaviest].node,
                                     division.whole,
                                     division.first};
        if (keys->count <= (rule.insists ? 2U : 1U) || division.whole.cum_significant ||
            !branches->result->summary.judges_noise) {
            last_sure = here;
            sure_count = keys->count;
        }
        const bool must_go_on = rule.insists && keys->count == 1;
        if (division.heaviest == NONE || task_cancelled(task) ||
            (!must_go_on && stops(branches, index, &division, least_size, &here.stop)))
            break;
        index = division.heaviest;
        const uint64_t key = tree_key_below(tree, vec_last(keys), here.next_node);
        vec_push(keys, key);
    }
    if (sure_count == keys->count)
        return here;
    keys->count = sure_count;
    last_sure.stop = STOP_NOISE;
    return last_sure;
}
