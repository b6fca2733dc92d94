/* The way down the tree that most of the profile takes. */
#include "branches.h"
#include "ptui/analysis/views/findings.h"

/* A call is followed while it has a quarter of its caller, and a tenth of the whole. */
enum { PARTS_OF_CALLER = 4, PARTS_OF_WHOLE = 10 };

struct hot_path hot_path_find(struct result *result, const struct task *task)
{
    struct hot_path path = {0};
    struct branches branches;
    branches_create(&branches, result, (struct tree_shape){.root = ALL_NODE}, false, task);
    const uint64_t least_cum =
        magnitude(figures_of(result, &branches.list.items[0].tally).cum) / PARTS_OF_WHOLE;
    struct figures figures = {0};
    for (uint32_t at = 0;
         !task_cancelled(task) && (at = branches_heaviest_child(&branches, at, &figures)) != NONE;) {
        const uint64_t cum = magnitude(figures.cum);
        if (path.nodes.count && (cum < magnitude(path.value) / PARTS_OF_CALLER || cum < least_cum))
            break;
        vec_push(&path.nodes, branches.list.items[at].node);
        path.value = figures.cum;
    }
    branches_free(&branches);
    return path;
}
