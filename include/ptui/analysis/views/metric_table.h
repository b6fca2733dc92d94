/* Every metric side by side, under one query. */
#ifndef PTUI_ANALYSIS_VIEWS_METRIC_TABLE_H
#define PTUI_ANALYSIS_VIEWS_METRIC_TABLE_H

#include "ptui/analysis/views/top.h"

/* Which of a row's changes are within sampling noise, where that can be judged. */
struct noise {
    bool flat, cum;
};

struct metric_column {
    const char *heading;
    uint32_t metric; /* for a mean, that of the bytes */
    bool is_mean;    /* size of an object */
    struct unit unit;
    int64_t total, ops;  /* values are shown per operation, unless `ops` is 0 */
    struct cost *costs;  /* by node */
    struct noise *noise; /* by node; NULL where noise is not judged */
};

struct metric_table {
    VEC(struct metric_column) columns; /* none for a metric without values */
    struct arena arena;
};

/* Runs the query of `result` on each metric, with the same nodes. The table is incomplete if the task was
 * cancelled. */
struct metric_table metric_table_build(const struct result *result, const struct task *task);

/* Returns the nodes that have a value in any column, ordered by `sort.column`. */
struct top metric_table_sort(const struct metric_table *metric_table, const struct result *result,
                             struct top_sort sort);

/* Writes one of the column's values for people. */
struct numeral metric_column_numeral(const struct metric_column *column, int64_t value);

void metric_table_free(struct metric_table *metric_table);

#endif
