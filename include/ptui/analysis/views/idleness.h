/* How much of a recording is of doing nothing. */
#ifndef PTUI_ANALYSIS_VIEWS_IDLENESS_H
#define PTUI_ANALYSIS_VIEWS_IDLENESS_H

#include "ptui/analysis/engine/result.h"

/* In nanoseconds. */
struct cpu_idleness {
    int64_t elapsed, on_cpu;
    bool is_whole_run; /* and not a window on a service, which may have had nothing to do */
};

/* All zero unless the result is of one CPU profile whose program was mostly off the CPUs. */
struct cpu_idleness idleness_of_cpu(const struct result *result);

/* Returns the value, of what the filters leave, that is of idle threads. */
int64_t idleness_of_threads(const struct result *result);

/* Whether the metric has idle threads, and something else. */
bool idleness_buries(const struct profile *profile, uint32_t metric);

#endif
