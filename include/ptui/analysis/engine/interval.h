/* How sure a change is. */
#ifndef PTUI_ANALYSIS_ENGINE_INTERVAL_H
#define PTUI_ANALYSIS_ENGINE_INTERVAL_H

#include "ptui/analysis/engine/result.h"

/* More runs than these are not suggested. */
enum { MOST_MORE_RUNS = 50 };

/* Where the true change lies. It leaves out zero if the change is significant, and only then. */
struct interval {
    bool is_known;
    int64_t low, high;
    /* A side, to make the change significant if it keeps its size; 0 if it is, or too many are needed. */
    uint32_t more_runs;
};

/* Returns the interval of the figures' flat or cum. */
struct interval figures_interval(const struct result *result, const struct figures *figures, bool of_flat);

/* Whether the change is not significant, but would be if it were the only one looked at. */
bool figures_doubtful(const struct figures *figures, bool of_flat);

/* Returns the standard deviation between runs of the flat or cum, as a fraction of its size. */
double figures_spread(const struct figures *figures, bool of_flat);

/* Returns, as flat and cum alike, the total that the filters leave. Its change is judged as the only one
 * looked at, and for a heap profile's bytes even without runs. */
struct figures result_total_left(const struct result *result);

/* Whether the figures' flat says more of their change than the cum does. */
static inline bool figures_changed_by_flat(const struct figures *figures)
{
    return figures->flat_significant != figures->cum_significant
               ? figures->flat_significant
               : magnitude(figures->flat) > magnitude(figures_below(figures));
}

#endif
