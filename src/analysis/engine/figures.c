/* From sums to the figures that are shown. */
#include <math.h>

#include "engine.h"

/* The chance of calling any change significant between two runs that differ only by sampling. */
static const double false_alarm_rate = 0.05;

static int64_t finish(const struct analysis *analysis, struct sum sum)
{
    return analysis->summary.query.mean && sum.count ? sum.value / sum.count : sum.value;
}

static double value_per_sample(struct sum sum, struct sum whole)
{
    const struct sum known = sum.count ? sum : whole;
    return known.count ? fabs((double)known.value / (double)known.count) : 0;
}

/* Sample counts are Poisson. If nothing changed, both sides estimate one value, and their difference
 * has the variance of that value at each side's weight. */
static bool is_beyond_noise(const struct analysis *analysis, const struct sum *sums)
{
    if (!analysis->summary.judges_noise)
        return false;
    const double after = value_per_sample(sums[AFTER], analysis->whole[AFTER]);
    const double before = value_per_sample(sums[BEFORE], analysis->whole[BEFORE]);
    const double samples = fabs((double)sums[AFTER].count) + fabs((double)sums[BEFORE].count);
    const double change = (double)(sums[AFTER].value - sums[BEFORE].value);
    return fabs(change) > analysis->noise_limit * sqrt(samples * after * before);
}

struct figures figures_of(const struct analysis *analysis, const struct tally *tally)
{
    struct figures figures = {
        .before = {finish(analysis, tally->flat[BEFORE]), finish(analysis, tally->cum[BEFORE])},
        .after = {finish(analysis, tally->flat[AFTER]), finish(analysis, tally->cum[AFTER])},
        .summed = {tally->flat[AFTER].value - tally->flat[BEFORE].value,
                   tally->cum[AFTER].value - tally->cum[BEFORE].value},
        .samples = {tally->flat[AFTER].count, tally->cum[AFTER].count},
        .flat_significant = is_beyond_noise(analysis, tally->flat),
        .cum_significant = is_beyond_noise(analysis, tally->cum),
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

void figures_summarize(struct analysis *analysis)
{
    struct summary *summary = &analysis->summary;
    const struct sum *measure = summary->query.relative_percentages ? analysis->kept : analysis->whole;
    summary->after = finish(analysis, analysis->whole[AFTER]);
    summary->before = finish(analysis, analysis->whole[BEFORE]);
    summary->total = finish(analysis, measure[measure[BEFORE].value ? BEFORE : AFTER]);
    summary->share_left = share_of(analysis->kept[AFTER].value + analysis->kept[BEFORE].value,
                                   analysis->whole[AFTER].value + analysis->whole[BEFORE].value);
    summary->counts_samples = analysis->sides[AFTER].counter.metric != NONE && !summary->query.mean;
    summary->samples = analysis->whole[AFTER].count;
    summary->judges_noise =
        summary->comparing && summary->counts_samples && analysis->sides[BEFORE].counter.metric != NONE;

    /* Each row's flat and cum is a chance for a false alarm, so they share the rate (Bonferroni). */
    double tests = 1;
    for (uint32_t node = 0; summary->judges_noise && node < analysis->nodes.count; node++)
        tests += 2 * analysis_has_row(analysis, node);
    analysis->noise_limit = deviations_for(false_alarm_rate / tests);
}

int figures_order_by_cum(const struct figures *a, const struct figures *b)
{
    const int order = ORDER(magnitude(b->cum), magnitude(a->cum));
    return order ? order : ORDER(magnitude(b->after.cum), magnitude(a->after.cum));
}

struct figures analysis_figures(const struct analysis *analysis, uint32_t node)
{
    return figures_of(analysis, &analysis->tallies[node]);
}

bool analysis_has_row(const struct analysis *analysis, uint32_t node)
{
    const struct tally *tally = &analysis->tallies[node];
    const int64_t flat = tally->flat[AFTER].value - tally->flat[BEFORE].value;
    if (analysis->summary.query.filters.drop_negative &&
        (flat < 0 || (!flat && tally->cum[AFTER].value < tally->cum[BEFORE].value)))
        return false;
    return tally->cum[AFTER].value || tally->flat[AFTER].value || tally->cum[BEFORE].value ||
           tally->flat[BEFORE].value;
}

double analysis_share(const struct analysis *analysis, int64_t value)
{
    return share_of(value, analysis->summary.total);
}

double analysis_busy_cores(const struct analysis *analysis)
{
    const struct summary *summary = &analysis->summary;
    if (summary->unit.family != UNIT_TIME || summary->subject->duration_nanos <= 0)
        return 0;
    return share_of(summary->after, summary->subject->duration_nanos) * summary->unit.size;
}
