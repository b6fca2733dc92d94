/* The insides of a flame.
 *
 * Every sample's path is traced once and kept. A frame owns a range of `order`, and splitting it sorts that
 * range by the paths' next node. */
#ifndef PTUI_SRC_ANALYSIS_TREE_FLAME_FRAMES_H
#define PTUI_SRC_ANALYSIS_TREE_FLAME_FRAMES_H

#include "paths.h"
#include "ptui/analysis/tree/flame.h"

enum { FLAME_MOST_SAMPLES = (1 << 27) - 1, FLAME_NO_PART = 15 };

struct flame_sample {
    uint32_t sample : 27, part : 4, root_is_leaf : 1;
    uint32_t start; /* in its part's paths, which lie end to end */
};

struct flame_paths {
    void *steps;
    size_t count, capacity;
};

struct flame_frame {
    uint32_t node, depth, parent;
    uint32_t first_child, child_count; /* the former is NONE until it is split */
    uint32_t start, count;             /* in `order` */
    uint64_t size;
    struct tally tally;
};

struct flame {
    struct result *result;
    struct tree_shape shape;
    struct flame_paths paths[TASK_MAX_PARTS];
    /* 16 bits hold any node, which halves the largest thing in memory after the stacks. */
    bool has_short_steps;
    VEC(struct flame_sample) samples; /* followed by one of FLAME_NO_PART */

    VEC(struct flame_frame) frames;
    uint32_t *order;
    uint32_t *child_of_node; /* for splitting */
};

/* Returns the number of steps in the path of one of the flame's samples. */
static inline uint32_t flame_length(const struct flame *flame, const struct flame_sample *sample)
{
    const struct flame_sample *next = sample + 1;
    return (next->part == sample->part ? next->start : (uint32_t)flame->paths[sample->part].count) -
           sample->start;
}

/* Returns the node at `depth` of the sample's path. */
static inline uint32_t flame_step(const struct flame *flame, const struct flame_sample *sample,
                                  uint32_t depth)
{
    const void *paths = flame->paths[sample->part].steps;
    const size_t at = (size_t)sample->start + depth;
    return flame->has_short_steps ? ((const uint16_t *)paths)[at] : ((const uint32_t *)paths)[at];
}

/* Gives the frame its children, unless it has them. This may move the frames. */
void flame_split(struct flame *flame, uint32_t index);

/* Returns one past the span's last place in `order`. */
static inline uint32_t flame_span_end(const struct flame *flame, struct flame_span span)
{
    const struct flame_frame *last = &flame->frames.items[span.run ? span.frame + span.run - 1 : span.frame];
    return last->start + last->count;
}

#endif
