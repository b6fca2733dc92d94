/* Sources as repeated runs: what each one did of the work, and what it gave to each node. */
#include <math.h>

#include "analysis/engine/scan.h"

static uint32_t runs_read(const struct profile *profile)
{
    uint32_t count = 0;
    const bool is_settled = profile->runs.of_set.count == profile_label_set_count(profile);
    for (size_t run = 0; is_settled && run < profile->runs.were_read.count; run++)
        count += profile->runs.were_read.items[run];
    return count;
}

/* A heap profiler takes a sample for every so many bytes. Each count of objects stands before its bytes. */
struct sample_counter side_sample_estimate(const struct side *side)
{
    const struct profile *profile = side->profile;
    const enum meaning meaning = metric_meaning(profile, side->metric);
    if (side->counter.metric != NONE || (meaning != MEANS_IN_USE && meaning != MEANS_ALLOCATED) ||
        profile->period <= 0 || unit_parse(profile_text(profile, profile->period_unit)).family != UNIT_MEMORY)
        return side->counter;
    for (uint32_t metric = side->metric; metric <= side->metric + 1 && metric < profile->metrics.count;
         metric++)
        if (profile->metrics.items[metric].unit == profile->period_unit &&
            metric_meaning(profile, metric) == meaning)
            return (struct sample_counter){metric, profile->period};
    return side->counter;
}

/* Where nothing is known of sampling, each unit counts as a sample, which is next to no noise. */
static struct sample_counter choose_counter(const struct side *side)
{
    const struct sample_counter counter = side_sample_estimate(side);
    return counter.metric != NONE ? counter : (struct sample_counter){side->metric, 1};
}

void runs_choose(struct result *result)
{
    struct summary *summary = &result->summary;
    if (!runs_read(summary->subject) || (summary->comparing && (!summary->base || !runs_read(summary->base))))
        return;
    summary->runs = runs_read(summary->subject);
    summary->base_runs = summary->base ? runs_read(summary->base) : 0;
    if (summary->query.mean)
        return;
    summary->scales_to_runs =
        summary->base && summary->runs != summary->base_runs && !summary->ops && !summary->query.normalize;
    if (summary->scales_to_runs)
        side_scale(&result->sides[AFTER], result->sides[AFTER].scale * summary->base_runs / summary->runs,
                   NULL);
    summary->knows_spread = summary->runs > 1 || summary->base_runs > 1;
    for (size_t side = 0; summary->knows_spread && side < result->side_count; side++) {
        const size_t count = result->sides[side].profile->runs.were_read.count;
        result->runs.sides[side] = (struct run_side){
            .first = result->runs.count, .count = count, .counter = choose_counter(&result->sides[side])};
        result->runs.count += count;
    }
}

/* Runs did equal work, unless operations were counted or each is taken relative to its own total. */
static void share_work(struct result *result, size_t side, const struct run_column *whole)
{
    const struct profile *profile = result->sides[side].profile;
    struct run_side *runs = &result->runs.sides[side];
    const bool by_ops = result->summary.ops && profile->work.by_source.count == runs->count;
    double *shares = result->runs.shares + runs->first, work = 0;
    for (size_t run = 0; run < runs->count; run++) {
        if (!profile->runs.were_read.items[run])
            continue;
        shares[run] = result->summary.query.normalize ? fabs(whole->values[runs->first + run])
                      : by_ops                        ? (double)profile->work.by_source.items[run]
                                                      : 1;
        work += shares[run];
    }
    for (size_t run = 0; run < runs->count; run++) {
        if (shares[run] <= 0)
            continue;
        shares[run] /= work;
        runs->squares += shares[run] * shares[run];
        runs->working++;
    }
    runs->grain = whole->samples[side] > 0 ? (double)result->whole[side].value / whole->samples[side] : 0;
}

void runs_add_up(struct result *result, const struct task *task)
{
    struct run_pool *pool = result->runs.pool = run_pool_create(result);
    if (!pool)
        return;
    struct counter *counters = memory_zeroed(result->node_count, sizeof *counters), whole = {0}, kept = {0};
    struct scan scan;
    scan_begin(&scan, result, task);
    scan.pool = pool;
    scan.with_filtered = scan.without_stacks = true;
    while (scan_next(&scan)) {
        counter_add(&whole, &scan, true);
        if (scan.side->standing[scan_index(&scan)] != SAMPLE_KEPT)
            continue;
        counter_add(&kept, &scan, true);
        scan_expand(&scan);
        for (size_t i = 0; i < scan.depth; i++)
            counter_add(&counters[scan.side->node_of[scan.frames[i]]], &scan, i == 0);
    }
    scan_end(&scan);
    for (uint32_t node = 0; node < result->node_count; node++)
        result->tallies[node].runs = counters[node].tally.runs;
    free(counters);
    result->runs.kept = kept.tally.runs;
    result->runs.shares = memory_zeroed(result->runs.count, sizeof *result->runs.shares);
    for (size_t side = 0; whole.tally.runs && side < result->side_count; side++)
        share_work(result, side, &whole.tally.runs->flat);
    spread_fit(result);
}
