/* The insides of a flame.
 *
 * Every sample's path is traced once and kept. A frame owns a range of `order`, and splitting it sorts that
 * range by the paths' next node. */
#ifndef PTUI_SRC_ANALYSIS_FLAME_FRAMES_H
#define PTUI_SRC_ANALYSIS_FLAME_FRAMES_H

#include "paths.h"
#include "ptui/analysis/flame.h"

struct flame_sample {
    uint32_t sample;
    uint32_t start; /* in its part's paths */
    uint32_t length : 27, part : 4, root_is_leaf : 1;
};

struct flame_frame {
    uint32_t node, depth, parent;
    uint32_t first_child, child_count; /* the former is NONE until it is split */
    uint32_t start, count;             /* in `order` */
    uint64_t size;
    struct tally tally;
};

struct flame {
    struct analysis *analysis;
    struct tree_shape shape;
    void *paths[TASK_MAX_PARTS];
    bool has_short_steps; /* 16 bits hold any node, which halves the largest thing in memory after the stacks
                           */
    VEC(struct flame_sample) samples;

    VEC(struct flame_frame) frames;
    uint32_t *order;
    uint32_t *child_of_node; /* for splitting */
};

/* Returns the node at `depth` of the sample's path. */
static inline uint32_t flame_step(const struct flame *flame, const struct flame_sample *sample,
                                  uint32_t depth)
{
    const void *paths = flame->paths[sample->part];
    const size_t at = (size_t)sample->start + depth;
    return flame->has_short_steps ? ((const uint16_t *)paths)[at] : ((const uint32_t *)paths)[at];
}

/* Gives the frame its children, unless it has them. This may move the frames. */
void flame_split(struct flame *flame, uint32_t index);

/* Returns one past the span's last place in `order`. */
static inline uint32_t flame_span_end(const struct flame *flame, struct flame_span span)
{
    const struct flame_frame *last = &flame->frames.items[span.frame + span.run - (span.run > 0)];
    return last->start + last->count;
}

#endif
