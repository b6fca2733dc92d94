/* What each run gave to a tally, and what the spread between runs says of a change. Only profiles that were
 * loaded as runs have these. docs/comparing.md has the method. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_RUNS_H
#define PTUI_SRC_ANALYSIS_ENGINE_RUNS_H

#include "engine.h"

/* Of one flat or one cum. */
struct run_column {
    double samples[SIDES]; /* how many make up each side's value, or the best estimate of that */
    double *values;        /* by run, the subject's first */
};

struct run_values {
    struct run_column flat, cum;
    struct run_pool *pool;
    struct run_values *earlier; /* in the pool */
    double storage[];
};

/* Returns what is to own the run values of some tallies; NULL, which the functions below accept, unless the
 * result has runs. Several threads may use one pool, each for its own tallies. */
struct run_pool *run_pool_create(const struct result *result);

/* The tallies that were counted with the pool must not be read after this. */
void run_pool_free(struct run_pool *pool);

/* The part of tally_count_run that is not inlined. */
void run_pool_count(struct run_pool *pool, struct tally *tally, uint32_t sample, struct sum weight,
                    bool in_flat, bool in_cum);

/* Notes which run gave a weight that was added to the tally's flat, its cum or both. */
static inline void tally_count_run(struct run_pool *pool, struct tally *tally, uint32_t sample,
                                   struct sum weight, bool in_flat, bool in_cum)
{
    if (pool)
        run_pool_count(pool, tally, sample, weight, in_flat, in_cum);
}

/* Learns from all nodes how far runs usually differ, and how to share out the chance of a false alarm. */
void spread_fit(struct result *result);

/* Returns the margin of a flat or a cum, all but its chance. `column` is NULL if its runs were not kept
 * apart: it is then taken to vary as rows usually do. */
struct margin spread_margin(const struct result *result, const struct sum *sums,
                            const struct run_column *column);

/* Returns the part, from 0 to 1, that the tally's flat or cum gets of the chance of a false alarm. */
double spread_weight(const struct result *result, const struct tally *tally, bool of_flat);

#endif
