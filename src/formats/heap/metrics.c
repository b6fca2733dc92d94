#include "metrics.h"

#include <math.h>

static const struct metric_kind kinds[] = {
    [HEAP_BLOCKS] = {"alloc_objects",
                     "count",
                     MEANS_ALLOCATED,
                     {"allocations", "Every call that allocated, counted exactly.", "allocations"}},
    [HEAP_BYTES] = {"alloc_space",
                    "bytes",
                    MEANS_ALLOCATED,
                    {NULL, "All that was allocated over the run, freed or not, counted exactly."}},
    [HEAP_TEMPORARY] = {"temporary_objects",
                        "count",
                        MEANS_ALLOCATED,
                        {"temporary allocations",
                         "Allocations that were freed before the next one. A reused buffer would save them.",
                         "allocations"}},
    [HEAP_MEAN] = {"mean_space",
                   "bytes",
                   MEANS_IN_USE,
                   {"mean memory in use",
                    "The heap in use, averaged over the run or the range. The timeline shows how it changed.",
                    .is_mean = true}},
    [HEAP_PEAK] = {"peak_space",
                   "bytes",
                   MEANS_IN_USE,
                   {"memory at the peak", "What was in use at the one moment when the heap was largest."}},
    [HEAP_LEAKED] = {"leaked_space",
                     "bytes",
                     MEANS_IN_USE,
                     {"memory never freed", "What was still allocated at the end. Libraries often leave some "
                                            "on purpose, and none is suppressed."}},
    [HEAP_PEAK_BLOCKS] = {"peak_objects",
                          "count",
                          MEANS_IN_USE,
                          {"blocks at the peak", .item = "blocks", .is_minor = true}},
    [HEAP_LEAKED_BLOCKS] = {"leaked_objects",
                            "count",
                            MEANS_IN_USE,
                            {"blocks never freed", .item = "blocks", .is_minor = true}},
};

void heap_add_metric(struct profile *profile, enum heap_quantity quantity)
{
    struct metric *metric = profile_add_metric_of(profile, &kinds[quantity]);
    metric->time_tracks = (uint8_t)(quantity <= HEAP_MEAN ? 1U << quantity : TIMES_EMPTY_TRACK);
    if (quantity == HEAP_PEAK)
        profile->default_type = metric->type;
    profile->stack_depth = STACKS_WITH_CALLERS;
}

bool heap_add_level(struct profile *profile, uint32_t metric, uint32_t sample, struct time_interval interval,
                    int64_t bytes, int64_t span)
{
    const int64_t part = span > 0
                             ? llroundl((long double)bytes *
                                        ((long double)(interval.end - interval.start) / (long double)span))
                             : 0;
    int64_t *mean = &profile->values.items[sample * profile->metrics.count + metric];
    if (part > 0)
        times_add_spread(&profile->times, HEAP_MEAN, sample, interval, (uint64_t)part);
    return !__builtin_add_overflow(*mean, part, mean);
}
