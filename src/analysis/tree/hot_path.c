/* The way down the tree that most of the profile takes. */
#include "branches.h"
#include "ptui/analysis/views/findings.h"

/* A call is followed while it has a quarter of its caller, and a tenth of the whole. */
enum { PARTS_OF_CALLER = 4, PARTS_OF_WHOLE = 10 };

/* Returns the branch's heaviest child, or NONE. */
static uint32_t heaviest_child(struct branches *branches, uint32_t index, struct figures *most)
{
    branches_split(branches, index);
    const struct result *result = branches->result;
    const struct branch *list = branches->list.items, *parent = &list[index];
    uint32_t best = NONE;
    for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count; child++) {
        const struct figures figures = figures_of(result, &list[child].tally);
        const int order = best == NONE ? -1 : figures_order_by_cum(&figures, most);
        if ((order ? order : nodes_order_by_label(result->nodes, list[child].node, list[best].node)) < 0) {
            best = child;
            *most = figures;
        }
    }
    return best;
}

struct hot_path hot_path_find(struct result *result, const struct task *task)
{
    struct hot_path path = {0};
    struct branches branches;
    branches_create(&branches, result, (struct tree_shape){.root = ALL_NODE}, false, task);
    const uint64_t least_cum =
        magnitude(figures_of(result, &branches.list.items[0].tally).cum) / PARTS_OF_WHOLE;
    struct figures figures = {0};
    for (uint32_t at = 0; !task_cancelled(task) && (at = heaviest_child(&branches, at, &figures)) != NONE;) {
        const uint64_t cum = magnitude(figures.cum);
        if (path.nodes.count && (cum < magnitude(path.value) / PARTS_OF_CALLER || cum < least_cum))
            break;
        vec_push(&path.nodes, branches.list.items[at].node);
        path.value = figures.cum;
    }
    branches_free(&branches);
    return path;
}
