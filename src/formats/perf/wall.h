/* The metrics off-cpu and wall, and how much of its time a command was on a CPU. */
#ifndef PTUI_SRC_FORMATS_PERF_WALL_H
#define PTUI_SRC_FORMATS_PERF_WALL_H

#include "tally.h"

/* Where the two metrics come from. */
struct wall_plan {
    uint32_t waits;         /* a group of samples; NONE if the recording shows no waits */
    uint32_t running;       /* likewise; NONE if nothing tells how long threads ran */
    size_t value;           /* SAMPLES or PERIODS: that of `running` which is in proportion to time */
    double nanos;           /* for one of that */
    uint32_t off_cpu, wall; /* metrics, or NONE */
};

/* Adds the metrics that the recording allows, after those of the events. */
struct wall_plan wall_add_metrics(struct perf_profile *perf);

/* Sets their values, given VALUE_COUNT sums for each sample. False if one does not fit. */
bool wall_set_values(struct perf_profile *perf, const struct wall_plan *plan, const int64_t *sums);

/* Notes that the recording has waits and what they lack, and states a command's use of the CPU. */
void wall_describe(const struct perf_profile *perf, const struct wall_plan *plan);

#endif
