#include <math.h>
#include <stdatomic.h>

#include "analysis/engine/scan.h"

struct run_pool {
    const struct result *result;
    _Atomic(struct run_values *) latest;
};

struct run_pool *run_pool_create(const struct result *result)
{
    if (!result->runs.count)
        return NULL;
    struct run_pool *pool = memory_zeroed(1, sizeof *pool);
    pool->result = result;
    return pool;
}

void run_pool_free(struct run_pool *pool)
{
    for (struct run_values *values = pool ? pool->latest : NULL, *next = NULL; values; values = next) {
        next = values->earlier;
        free(values);
    }
    free(pool);
}

static struct run_values *values_of(struct run_pool *pool, struct tally *tally)
{
    if (tally->runs)
        return tally->runs;
    const size_t count = pool->result->runs.count;
    struct run_values *values = memory_zeroed(1, sizeof *values + 2 * count * sizeof *values->storage);
    values->flat.values = values->storage;
    values->cum.values = values->storage + count;
    values->pool = pool;
    values->earlier = atomic_exchange(&pool->latest, values);
    return tally->runs = values;
}

/* A run may have done more of one benchmark and less of another than its share of all the work. */
static double evened_out(const struct result *result, const struct work *work, uint32_t run, uint32_t index,
                         double value)
{
    const double share = result->summary.ops && !result->summary.query.normalize && work->source_shares
                             ? work_source_share(work, run, index)
                             : 0;
    return share > 0 ? value / share * (double)work->by_source.items[run] / (double)work->ops : value;
}

void run_pool_count(struct run_pool *pool, struct tally *tally, uint32_t sample, struct sum weight,
                    bool in_flat, bool in_cum)
{
    if (!in_flat && !in_cum)
        return;
    const size_t which = sample_side(pool->result, sample);
    const struct side *side = &pool->result->sides[which];
    const struct run_side *runs = &pool->result->runs.sides[which];
    const uint32_t index = sample - side->first_sample;
    const uint32_t own_run = side->profile->runs.of_set.items[side->profile->label_sets.items[index]];
    const size_t run = runs->first + own_run;
    const double value = evened_out(pool->result, &side->profile->work, own_run, index, (double)weight.value);
    const double samples = fabs((double)profile_value(side->profile, index, runs->counter.metric)) /
                           (double)runs->counter.divisor;
    struct run_values *values = values_of(pool, tally);
    if (in_flat) {
        values->flat.values[run] += value;
        values->flat.samples[which] += samples;
    }
    if (in_cum) {
        values->cum.values[run] += value;
        values->cum.samples[which] += samples;
    }
}

static void add_column(struct run_column *column, const struct run_column *other, size_t count, int sign)
{
    for (size_t side = 0; side < SIDES; side++)
        column->samples[side] += sign * other->samples[side];
    for (size_t run = 0; run < count; run++)
        column->values[run] += sign * other->values[run];
}

void tally_add_runs(struct tally *tally, const struct run_values *other, int sign)
{
    if (!other)
        return;
    struct run_values *values = values_of(other->pool, tally);
    add_column(&values->flat, &other->flat, other->pool->result->runs.count, sign);
    add_column(&values->cum, &other->cum, other->pool->result->runs.count, sign);
}
