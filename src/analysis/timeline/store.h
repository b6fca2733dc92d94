/* A timeline's insides. */
#ifndef PTUI_SRC_ANALYSIS_TIMELINE_STORE_H
#define PTUI_SRC_ANALYSIS_TIMELINE_STORE_H

#include "analysis/index/timed_values.h"
#include "ptui/analysis/timeline/timeline.h"

enum { TIMELINE_BLOCK_SIZE = 256 };

/* Values come nearly in the order of time, so they are not sorted: a window skips the blocks that it misses.
 */
struct timeline_store {
    VEC(struct timed_value) values;
    VEC(struct time_interval) blocks; /* what each TIMELINE_BLOCK_SIZE of them cover */
    uint32_t *leaves;                 /* the node on top, by sample that is kept */
    struct intern strings;
};

/* Makes the timeline's lanes and groups from the total of each set of labels that `is_used`. Returns the lane
 * of each such set, for the caller to free. */
uint32_t *lanes_build(struct timeline *timeline, const int64_t *totals, const bool *is_used);

#endif
