#include "ptui/analysis/live/trend.h"

#include <math.h>

#include "ptui/analysis/live/accumulator.h"
#include "ptui/base/hash.h"
#include "ptui/base/idmap.h"
#include "ptui/runtimes/identity.h"

struct point {
    bool is_filled;
    uint64_t number, query_number;
    struct idmap rows; /* by row_key */
    VEC(struct cost) costs;
    int64_t total;
};

struct trend_cache {
    struct point points[TREND_POINTS]; /* by the capture's number, round and round */
};

struct trend_cache *trend_cache_create(void)
{
    return memory_zeroed(1, sizeof(struct trend_cache));
}

static void clear(struct point *point)
{
    idmap_free(&point->rows);
    vec_free(&point->costs);
    *point = (struct point){0};
}

void trend_cache_free(struct trend_cache *cache)
{
    for (size_t i = 0; cache && i < TREND_POINTS; i++)
        clear(&cache->points[i]);
    free(cache);
}

/* One capture may have only one of the functions of a name, and then nothing sets its row apart. So a row is
 * kept under its name, and also under its name and definition. */
static uint64_t key_of(const struct result *result, uint32_t index, bool with_definition)
{
    const struct node *node = result_node(result, index);
    const uint64_t name = hash_bytes(node->pprof_label, strlen(node->pprof_label), 0);
    if (!with_definition)
        return name;
    const struct routine *routine = result_routine(result, node->routine);
    struct buffer text = {0};
    identity_variant(&text, routine->symbol, routine->recorded_file, routine->start_line <= 0);
    buffer_format(&text, " %s:%d", routine->file, (int)routine->start_line);
    const uint64_t key = hash_bytes(text.bytes, text.length, name);
    buffer_free(&text);
    return key;
}

static uint64_t row_key(const struct result *result, uint32_t index)
{
    const struct node *node = result_node(result, index);
    return key_of(result, index, node->label != node->pprof_label);
}

static void fill(struct point *point, const struct result *result)
{
    point->total = result_summary(result)->after;
    for (uint32_t node = 0; node < result_node_count(result); node++) {
        if (!result_has_row(result, node))
            continue;
        const uint32_t row = (uint32_t)point->costs.count;
        vec_push(&point->costs, result_figures(result, node).after);
        idmap_add(&point->rows, key_of(result, node, false), row);
        if (!result_summary(result)->subject->has_pprof_names)
            idmap_add(&point->rows, key_of(result, node, true), row);
    }
}

static void measure(struct point *point, struct profile *profile, const struct result *shown,
                    const struct task *task)
{
    const struct summary *summary = result_summary(shown);
    if (summary->subject == profile && !query_has_range(&summary->query) && !summary->query.normalize &&
        !summary->base_ops) {
        fill(point, shown);
        return;
    }
    struct query query = summary->query;
    struct error error;
    query.normalize = false;
    query_forget_times(&query);
    query.metric = query.metric ? query.metric : profile_metric_type(summary->subject, summary->metric);
    struct catalog *catalog = catalog_create(profile, NULL);
    struct result *result = result_compute(catalog, &query, task, &error);
    catalog_release(catalog);
    if (result)
        fill(point, result);
    result_release(result);
}

static void scale(const double *values, size_t count, uint8_t *heights)
{
    double highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = fmax(highest, values[i]);
    for (size_t i = 0; i < count; i++)
        heights[i] = values[i] > 0 ? (uint8_t)fmax(1, round(values[i] / highest * TREND_HEIGHT)) : 0;
}

static struct cost cost_at(const struct point *point, uint64_t key)
{
    const uint32_t row = idmap_get(&point->rows, key);
    return row == NONE ? (struct cost){0} : point->costs.items[row];
}

static struct trend_row trace(const struct trend *trend, const struct point *const *points, uint64_t key)
{
    double flat[TREND_POINTS], cum[TREND_POINTS];
    for (size_t i = 0; i < trend->points; i++) {
        const struct point *point = points[i + trend->of_increases];
        const bool continues = trend->of_increases && point->total >= points[i]->total; /* no restart */
        const struct cost now = cost_at(point, key),
                          before = continues ? cost_at(points[i], key) : (struct cost){0};
        flat[i] = (double)now.flat - (double)before.flat;
        cum[i] = (double)now.cum - (double)before.cum;
    }
    struct trend_row row = {0};
    scale(flat, trend->points, row.flat);
    scale(cum, trend->points, row.cum);
    return row;
}

struct trend trend_build(struct trend_cache *cache, const struct result *result, uint64_t query_number,
                         const struct recent_captures *captures, const struct task *task)
{
    const struct point *points[TREND_POINTS] = {NULL};
    if (!captures->count)
        return (struct trend){0};
    for (size_t i = 0; i < captures->count; i++) {
        const uint64_t number = captures->last_number + 1 + i - captures->count;
        struct point *point = &cache->points[number % TREND_POINTS];
        points[i] = point;
        if (point->is_filled && point->number == number && point->query_number == query_number)
            continue;
        clear(point);
        measure(point, captures->profiles[i], result, task);
        if (task_cancelled(task))
            return (struct trend){0};
        point->is_filled = true;
        point->number = number;
        point->query_number = query_number;
    }
    const struct summary *summary = result_summary(result);
    const bool of_increases = !summary->query.mean && metric_accrual(captures->profiles[captures->count - 1],
                                                                     summary->metric) == ACCRUAL_CUMULATIVE;
    const struct trend trend = {memory_zeroed(result_node_count(result), sizeof *trend.rows),
                                captures->count - of_increases, of_increases};
    for (uint32_t node = 0; node < result_node_count(result); node++)
        if (result_has_row(result, node))
            trend.rows[node] = trace(&trend, points, row_key(result, node));
    return trend;
}

void trend_free(struct trend *trend)
{
    free(trend->rows);
    *trend = (struct trend){0};
}
