#include "ptui/analysis/views/metric_table.h"

#include <stdio.h>
#include <string.h>

#include "analysis/engine/engine.h"

/* Returns false for a metric that cannot be shown, as when a base lacks it. */
static bool add_metric(struct metric_table *metric_table, const struct result *result, uint32_t metric,
                       const struct task *task)
{
    const struct summary *summary = &result->summary;
    char number[16];
    snprintf(number, sizeof number, "%u", metric);
    struct query query = summary->query;
    query.metric = number;
    query.mean = false;
    struct error ignored;
    /* Nodes are numbered by the frames alone, so every metric has the same ones. */
    struct result *other = result_compute(result_catalog(result), &query, task, &ignored);
    if (!other)
        return false;
    const struct metric_column column = {
        .heading = profile_metric_type(summary->subject, metric),
        .metric = metric,
        .unit = other->summary.unit,
        .total = result_divided(other, other->summary.total),
        .ops = result_ops(other),
        .costs = arena_alloc(&metric_table->arena, result->node_count * sizeof(struct cost)),
        .noise = other->summary.judges_noise
                     ? arena_alloc(&metric_table->arena, result->node_count * sizeof(struct noise))
                     : NULL};
    for (uint32_t node = 0; node < result->node_count; node++) {
        const struct figures figures = result_figures(other, node);
        column.costs[node] =
            (struct cost){result_divided(other, figures.flat), result_divided(other, figures.cum)};
        if (column.noise)
            column.noise[node] = (struct noise){!figures.flat_significant, !figures.cum_significant};
    }
    vec_push(&metric_table->columns, column);
    result_release(other);
    return true;
}

static void add_mean_size(struct metric_table *metric_table, const struct result *result,
                          struct metric_column bytes, const struct cost *objects)
{
    const struct metric_column mean = {
        .heading = "mean size",
        .metric = bytes.metric,
        .is_mean = true,
        .unit = bytes.unit,
        .costs = arena_alloc(&metric_table->arena, result->node_count * sizeof(struct cost))};
    for (size_t node = 0; node < result->node_count; node++)
        mean.costs[node] = (struct cost){objects[node].flat ? bytes.costs[node].flat / objects[node].flat : 0,
                                         objects[node].cum ? bytes.costs[node].cum / objects[node].cum : 0};
    vec_push(&metric_table->columns, mean);
}

/* Profiles put a count of objects just before their bytes. */
static bool are_objects_and_bytes(const struct profile *profile, const struct metric_column *a,
                                  const struct metric_column *b)
{
    const enum meaning meaning = metric_meaning(profile, b->metric);
    return a->unit.family == UNIT_COUNT && b->unit.family == UNIT_MEMORY &&
           metric_meaning(profile, a->metric) == meaning &&
           (meaning == MEANS_IN_USE || meaning == MEANS_ALLOCATED) && !strstr(a->heading, "samples");
}

struct metric_table metric_table_build(const struct result *result, const struct task *task)
{
    const struct profile *profile = result->summary.subject;
    struct metric_table metric_table = {0};
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        if (!profile->metrics.items[metric].total || metric_is_minor(profile, metric) ||
            !add_metric(&metric_table, result, metric, task))
            continue;
        const struct metric_column *last = &vec_last(&metric_table.columns);
        if (metric_table.columns.count > 1 && !result->summary.comparing &&
            are_objects_and_bytes(profile, last - 1, last))
            add_mean_size(&metric_table, result, *last, last[-1].costs);
    }
    return metric_table;
}

static uint64_t rank_in(const struct metric_column *column, uint32_t node, struct top_sort sort)
{
    const struct figures figures = {.flat = column->costs[node].flat,
                                    .cum = column->costs[node].cum,
                                    .flat_significant = column->noise && !column->noise[node].flat,
                                    .cum_significant = column->noise && !column->noise[node].cum};
    return top_rank(&figures, sort);
}

struct top metric_table_sort(const struct metric_table *metric_table, const struct result *result,
                             struct top_sort sort)
{
    bool *is_row = memory_zeroed(result->node_count, sizeof *is_row);
    uint64_t *sizes = memory_zeroed(result->node_count, sizeof *sizes);
    for (size_t i = 0; i < metric_table->columns.count; i++) {
        const struct cost *costs = metric_table->columns.items[i].costs;
        for (uint32_t node = 0; node < result->node_count; node++) {
            is_row[node] |= costs[node].flat || costs[node].cum;
            if (i == sort.column)
                sizes[node] = rank_in(&metric_table->columns.items[i], node, sort);
        }
    }
    const struct top top = top_of_sizes(result, is_row, sizes, sort.reversed);
    free(sizes);
    free(is_row);
    return top;
}

struct numeral metric_column_numeral(const struct metric_column *column, int64_t value)
{
    return column->ops
               ? numeral_per_op(fraction_for_people((double)value / (double)column->ops, column->unit))
               : unit_for_people(value, column->unit);
}

void metric_table_free(struct metric_table *metric_table)
{
    vec_free(&metric_table->columns);
    arena_free(&metric_table->arena);
}
