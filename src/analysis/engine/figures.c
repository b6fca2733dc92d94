/* From sums to the figures that are shown. */
#include <math.h>

#include "engine.h"

/* The chance of calling any change significant between two runs that differ only by sampling. */
static const double false_alarm_rate = 0.05;

static int64_t finish(const struct result *result, struct sum sum)
{
    return result->summary.query.mean && sum.count ? sum.value / sum.count : sum.value;
}

static double value_per_sample(struct sum sum, struct sum whole)
{
    const struct sum known = sum.count ? sum : whole;
    return known.count ? fabs((double)known.value / (double)known.count) : 0;
}

/* Sample counts are Poisson. If nothing changed, both sides estimate one value, and their difference
 * has the variance of that value at each side's weight. */
static bool is_beyond_noise(const struct result *result, const struct sum *sums)
{
    if (!result->summary.judges_noise)
        return false;
    const double after = value_per_sample(sums[AFTER], result->whole[AFTER]);
    const double before = value_per_sample(sums[BEFORE], result->whole[BEFORE]);
    const double samples = fabs((double)sums[AFTER].count) + fabs((double)sums[BEFORE].count);
    const double change = (double)(sums[AFTER].value - sums[BEFORE].value);
    return fabs(change) > result->noise_limit * sqrt(samples * after * before);
}

struct figures figures_of(const struct result *result, const struct tally *tally)
{
    struct figures figures = {
        .before = {finish(result, tally->flat[BEFORE]), finish(result, tally->cum[BEFORE])},
        .after = {finish(result, tally->flat[AFTER]), finish(result, tally->cum[AFTER])},
        .summed = {tally->flat[AFTER].value - tally->flat[BEFORE].value,
                   tally->cum[AFTER].value - tally->cum[BEFORE].value},
        .samples = {tally->flat[AFTER].count, tally->cum[AFTER].count},
        .flat_significant = is_beyond_noise(result, tally->flat),
        .cum_significant = is_beyond_noise(result, tally->cum),
    };
    figures.flat = figures.after.flat - figures.before.flat;
    figures.cum = figures.after.cum - figures.before.cum;
    return figures;
}

/* Returns the standard deviations that chance passes with probability `chance`, either way. */
static double deviations_for(double chance)
{
    double low = 0, high = 10;
    for (int step = 0; step < 40; step++) {
        const double middle = (low + high) / 2;
        if (erfc(middle / sqrt(2)) > chance)
            low = middle;
        else
            high = middle;
    }
    return high;
}

void figures_summarize(struct result *result)
{
    struct summary *summary = &result->summary;
    const struct sum *measure = summary->query.relative_percentages ? result->kept : result->whole;
    summary->after = finish(result, result->whole[AFTER]);
    summary->before = finish(result, result->whole[BEFORE]);
    summary->total = finish(result, measure[measure[BEFORE].value ? BEFORE : AFTER]);
    summary->share_left = share_of(result->kept[AFTER].value + result->kept[BEFORE].value,
                                   result->whole[AFTER].value + result->whole[BEFORE].value);
    summary->counts_samples = result->sides[AFTER].counter.metric != NONE && !summary->query.mean;
    summary->samples = result->whole[AFTER].count;
    summary->judges_noise =
        summary->comparing && summary->counts_samples && result->sides[BEFORE].counter.metric != NONE &&
        (summary->query.normalize || !metric_work_differs(summary->subject, summary->base, summary->metric));

    /* Each row's flat and cum is a chance for a false alarm, so they share the rate (Bonferroni). */
    double tests = 1;
    for (uint32_t node = 0; summary->judges_noise && node < result->node_count; node++)
        tests += 2 * result_has_row(result, node);
    result->noise_limit = deviations_for(false_alarm_rate / tests);
}

int figures_order_by_cum(const struct figures *a, const struct figures *b)
{
    const int order = ORDER(magnitude(b->cum), magnitude(a->cum));
    return order ? order : ORDER(magnitude(b->after.cum), magnitude(a->after.cum));
}

struct figures result_figures(const struct result *result, uint32_t node)
{
    return figures_of(result, &result->tallies[node]);
}

bool result_has_row(const struct result *result, uint32_t node)
{
    const struct tally *tally = &result->tallies[node];
    const int64_t flat = tally->flat[AFTER].value - tally->flat[BEFORE].value;
    if (result->summary.query.filters.drop_negative &&
        (flat < 0 || (!flat && tally->cum[AFTER].value < tally->cum[BEFORE].value)))
        return false;
    return tally->cum[AFTER].value || tally->flat[AFTER].value || tally->cum[BEFORE].value ||
           tally->flat[BEFORE].value;
}

bool result_has_shares(const struct result *result)
{
    return !result->summary.query.mean;
}

double result_share(const struct result *result, int64_t value)
{
    return share_of(value, result->summary.total);
}

double result_busy_cores(const struct result *result)
{
    const struct summary *summary = &result->summary;
    if (summary->unit.family != UNIT_TIME || summary->query.mean || summary->subject->duration_nanos <= 0)
        return 0;
    return share_of(summary->after, summary->subject->duration_nanos) * summary->unit.size;
}
