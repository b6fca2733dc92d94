/* What the profilers of native memory measure. */
#ifndef PTUI_SRC_FORMATS_HEAP_METRICS_H
#define PTUI_SRC_FORMATS_HEAP_METRICS_H

#include "ptui/profile/builder.h"

enum heap_quantity {
    HEAP_BLOCKS,
    HEAP_BYTES,
    HEAP_TEMPORARY,
    HEAP_MEAN,
    HEAP_PEAK,
    HEAP_LEAKED,
    HEAP_PEAK_BLOCKS,
    HEAP_LEAKED_BLOCKS
};

/* Up to HEAP_MEAN, a quantity is also its track of the times. The others have none. */
void heap_add_metric(struct profile *profile, enum heap_quantity quantity);

/* Records that the sample held so many bytes through `interval`, of a run of `span` nanoseconds. False if the
 * mean, which is the metric given, overflows. */
bool heap_add_level(struct profile *profile, uint32_t metric, uint32_t sample, struct time_interval interval,
                    int64_t bytes, int64_t span);

#endif
