#include "flame_state.h"

/* Frames with this share of the whole are split at once, off the thread that lays them out. */
enum { PARTS_SPLIT_AHEAD = 256 };

struct flame *flame_create(struct result *result, struct tree_shape shape, const struct task *task)
{
    struct flame *flame = memory_zeroed(1, sizeof *flame);
    branches_create(&flame->branches, result, shape, false, task);
    const uint64_t least = flame_frame(flame, FLAME_ROOT)->size / PARTS_SPLIT_AHEAD;
    index_vec pending = {0};
    vec_push(&pending, FLAME_ROOT);
    /* Depth first, while the paths are still in the cache. */
    while (pending.count && !task_cancelled(task)) {
        const uint32_t index = pending.items[--pending.count];
        branches_split(&flame->branches, index);
        const struct branch *frame = flame_frame(flame, index);
        for (uint32_t child = frame->first_child; child < frame->first_child + frame->child_count; child++)
            if (flame_frame(flame, child)->size > least)
                vec_push(&pending, child);
    }
    vec_free(&pending);
    if (!task_cancelled(task))
        return flame;
    flame_free(flame);
    return NULL;
}

uint32_t flame_node(const struct flame *flame, uint32_t frame)
{
    return flame_frame(flame, frame)->node;
}

uint32_t flame_parent(const struct flame *flame, uint32_t frame)
{
    return flame_frame(flame, frame)->parent;
}

struct figures flame_figures(const struct flame *flame, uint32_t frame)
{
    return figures_of_node(flame->branches.result, flame_frame(flame, frame)->node,
                           &flame_frame(flame, frame)->tally);
}

void flame_free(struct flame *flame)
{
    if (!flame)
        return;
    branches_free(&flame->branches);
    free(flame);
}
