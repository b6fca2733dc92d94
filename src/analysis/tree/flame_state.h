/* A flame's frames are its branches. */
#ifndef PTUI_SRC_ANALYSIS_TREE_FLAME_STATE_H
#define PTUI_SRC_ANALYSIS_TREE_FLAME_STATE_H

#include "branches.h"
#include "ptui/analysis/tree/flame.h"

struct flame {
    struct branches branches;
};

static inline const struct branch *flame_frame(const struct flame *flame, uint32_t frame)
{
    return &flame->branches.list.items[frame];
}

/* Returns one past the span's last frame. */
static inline uint32_t flame_span_end(struct flame_span span)
{
    return span.frame + (span.run ? span.run : 1);
}

#endif
