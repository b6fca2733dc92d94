/* Each row's figures over the last captures, as the heights of a sparkline. */
#ifndef PTUI_ANALYSIS_LIVE_TREND_H
#define PTUI_ANALYSIS_LIVE_TREND_H

#include "ptui/analysis/engine/result.h"

enum { TREND_POINTS = 16, TREND_HEIGHT = 8 };

struct recent_captures {
    struct profile *profiles[TREND_POINTS]; /* oldest first */
    size_t count;
    uint64_t last_number; /* they are numbered without gaps */
};

/* Oldest first. A height is 0 for nothing, and TREND_HEIGHT for the row's own highest figure. */
struct trend_row {
    uint8_t flat[TREND_POINTS], cum[TREND_POINTS];
};

struct trend {
    struct trend_row *rows; /* by node */
    size_t points;
    bool of_increases; /* the metric is cumulative, so a point is what was added since the one before */
};

/* The figures of captures that were analysed earlier. It serves one thread at a time. */
struct trend_cache;

/* Returns an empty cache, for trend_cache_free. */
NEVER_NULL struct trend_cache *trend_cache_create(void);
void trend_cache_free(struct trend_cache *cache);

/* Applies the query of `result` to each capture. `query_number` must change whenever the query does. */
struct trend trend_build(struct trend_cache *cache, const struct result *result, uint64_t query_number,
                         const struct recent_captures *captures, const struct task *task);

void trend_free(struct trend *trend);

#endif
