/* When the values that a query keeps arose, and in which lane. A timeline is of the whole recording, whatever
 * the query's range, and in a comparison of the subject alone. Its values are plain sums: never scaled, means
 * or per operation. It is constant once built, and may be read from any thread.
 *
 * Times are nanoseconds from the first sample. Parts add up exactly: buckets, windows and lanes. */
#ifndef PTUI_ANALYSIS_TIMELINE_TIMELINE_H
#define PTUI_ANALYSIS_TIMELINE_TIMELINE_H

#include "ptui/analysis/engine/result.h"
#include "ptui/analysis/query/time_range.h"

/* Lanes that stand together: one, a group or all. */
struct lane_run {
    uint32_t first, count;
};

/* A thread, a goroutine, or a value of the query's `lanes`. */
struct lane {
    const char *name;           /* no other lane has it */
    struct label_choice choice; /* picks its samples; its key is NULL where there are no lanes but this */
    int64_t total;
    uint32_t group;
};

enum lane_grouping {
    LANE_ALONE,
    LANES_ALIKE, /* in their names but for numbers, or in their start function */
    LANES_IDLE,  /* all that have next to nothing beside the busiest */
};

struct lane_group {
    enum lane_grouping kind;
    const char *name; /* its one lane's, "worker-*", the start function or "nearly idle"; without the count */
    const char *tagfocus; /* keeps lanes that are alike; else NULL */
    struct lane_run lanes;
    int64_t total;
};

struct timeline_mark {
    struct time_interval interval;
    const char *name;
};

struct timeline {
    struct result *result;       /* which it holds */
    struct time_interval extent; /* from 0 to just past the last sample */
    int64_t resolution;          /* to which times are rounded */
    int64_t total;
    size_t entries;                  /* the samples and waits behind that */
    const char *lane_noun;           /* "thread", "goroutine" or the label's key; NULL without lanes */
    VEC(struct lane) lanes;          /* those with a value, by group, and in each the busiest first */
    VEC(struct lane_group) groups;   /* busiest first, but the idle last; each lane is in one */
    VEC(struct timeline_mark) marks; /* by start */
    bool is_of_waits;                /* then what is on top is the user's innermost function */
    struct timeline_store *store;
};

/* NULL, with the reason, if the subject has no times. It is incomplete if the task was cancelled. */
struct timeline *timeline_build(struct result *result, const struct task *task, struct error *error);

/* NULL passes. */
void timeline_free(struct timeline *timeline);

static inline struct lane_run timeline_all_lanes(const struct timeline *timeline)
{
    return (struct lane_run){0, (uint32_t)timeline->lanes.count};
}

/* Returns the interval of one of `count` equal buckets. It may be empty if they outnumber the nanoseconds. */
struct time_interval time_bucket(struct time_interval window, size_t index, size_t count);

/* Marks the samples whose stacks have the node, for a `bucket_request`. The caller frees them. It reads the
 * stacks, so it is work for a job. */
bool *timeline_samples_through(const struct timeline *timeline, uint32_t node, const struct task *task);

struct bucket_request {
    struct time_interval window;
    size_t bucket_count;
    const struct lane_run *rows; /* they may overlap */
    size_t row_count;
    const bool *samples; /* only these count; NULL for all */
};

/* Returns the values by row, then by bucket, for the caller to free. All rows take one pass over the window.
 */
int64_t *timeline_buckets(const struct timeline *timeline, const struct bucket_request *request);

/* Adds each node's flat in the window and lanes to `flats`, by node, and returns their sum. */
int64_t timeline_add_flats(const struct timeline *timeline, struct time_interval window,
                           struct lane_run lanes, int64_t *flats);

enum { TIMELINE_TOP_NODES = 4 };

/* What is on top of the stacks in a window. */
struct timeline_top {
    int64_t total;
    size_t entries; /* the samples and waits that touch the window */
    size_t count;
    struct {
        uint32_t node;
        int64_t flat;
    } nodes[TIMELINE_TOP_NODES]; /* heaviest first */
};

struct timeline_top timeline_top(const struct timeline *timeline, struct time_interval window,
                                 struct lane_run lanes);

/* Returns the earliest time from `time` on that a sample or wait of the lanes covers; or -1. */
int64_t timeline_next(const struct timeline *timeline, int64_t time, struct lane_run lanes);

/* Returns the latest such time before `time`; or -1. */
int64_t timeline_previous(const struct timeline *timeline, int64_t time, struct lane_run lanes);

#endif
