/* From sums to the figures that are shown. */
#include <math.h>

#include "ptui/analysis/engine/interval.h"
#include "ptui/base/statistics.h"
#include "runs.h"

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
static double sampling_error(const struct result *result, const struct sum *sums)
{
    const double after = value_per_sample(sums[AFTER], result->whole[AFTER]);
    const double before = value_per_sample(sums[BEFORE], result->whole[BEFORE]);
    const double samples = fabs((double)sums[AFTER].count) + fabs((double)sums[BEFORE].count);
    return sqrt(samples * after * before);
}

bool margin_is_passed(struct margin margin, int64_t change)
{
    enum { LEAST_ERRORS = 1 }; /* most changes are this small, and need no more arithmetic */
    return margin.error > 0 && fabs((double)change) > LEAST_ERRORS * (double)margin.error &&
           student_chance((double)change / (double)margin.error, (double)margin.freedom) <
               (double)margin.chance;
}

static struct margin margin_between_runs(const struct result *result, const struct tally *tally, bool of_flat)
{
    const struct run_column *column = !tally->runs ? NULL : of_flat ? &tally->runs->flat : &tally->runs->cum;
    struct margin margin = spread_margin(result, of_flat ? tally->flat : tally->cum, column);
    if (result->summary.judges_noise)
        margin.chance = (float)(FALSE_ALARM_RATE * spread_weight(result, tally, of_flat));
    return margin;
}

static void judge(struct figures *figures, const struct result *result, const struct tally *tally)
{
    if (result->summary.knows_spread) {
        figures->flat_margin = margin_between_runs(result, tally, true);
        figures->cum_margin = margin_between_runs(result, tally, false);
        figures->flat_significant = margin_is_passed(figures->flat_margin, figures->flat);
        figures->cum_significant = margin_is_passed(figures->cum_margin, figures->cum);
    } else if (result->summary.judges_noise) {
        const double limit = result->noise_limit;
        figures->flat_significant = fabs((double)figures->flat) > limit * sampling_error(result, tally->flat);
        figures->cum_significant = fabs((double)figures->cum) > limit * sampling_error(result, tally->cum);
    }
}

struct figures figures_of(const struct result *result, const struct tally *tally)
{
    struct figures figures = {
        .before = {finish(result, tally->flat[BEFORE]), finish(result, tally->cum[BEFORE])},
        .after = {finish(result, tally->flat[AFTER]), finish(result, tally->cum[AFTER])},
        .summed = {tally->flat[AFTER].value - tally->flat[BEFORE].value,
                   tally->cum[AFTER].value - tally->cum[BEFORE].value},
        .samples = {tally->flat[AFTER].count, tally->cum[AFTER].count},
    };
    figures.flat = figures.after.flat - figures.before.flat;
    figures.cum = figures.after.cum - figures.before.cum;
    judge(&figures, result, tally);
    return figures;
}

/* Returns the standard error of a change in a heap's bytes, from the bytes that a sample stands for; 0 for
 * any other metric. */
static double heap_sampling_error(const struct result *result, const struct sum *sums)
{
    double grains[SIDES] = {0};
    for (size_t index = 0; index < SIDES; index++) {
        const struct side *side = &result->sides[index];
        const struct sample_counter counter = side_sample_estimate(side);
        if (counter.metric != side->metric || side->scale <= 0)
            return 0;
        grains[index] = (double)counter.divisor * side->scale;
    }
    return sqrt(fabs((double)sums[AFTER].value) * grains[BEFORE] +
                fabs((double)sums[BEFORE].value) * grains[AFTER]);
}

struct figures result_total_left(const struct result *result)
{
    const struct summary *summary = &result->summary;
    struct tally total = {0};
    for (uint32_t node = 0; node < result->node_count; node++)
        for (size_t side = 0; side < SIDES; side++)
            sum_add(&total.flat[side], result->tallies[node].flat[side]);
    memcpy(total.cum, total.flat, sizeof total.cum);
    total.runs = result->runs.kept;
    struct figures figures = figures_of(result, &total);
    struct margin margin = figures.cum_margin;
    if (summary->comparing && !summary->query.mean && (summary->query.normalize || !summary->work_differs)) {
        if (!summary->knows_spread)
            margin = (struct margin){
                (float)(summary->judges_noise ? sampling_error : heap_sampling_error)(result, total.cum),
                INFINITY};
        margin.chance = (float)FALSE_ALARM_RATE;
    }
    figures.flat_margin = figures.cum_margin = margin;
    figures.flat_significant = figures.cum_significant = margin_is_passed(margin, figures.cum);
    return figures;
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
    const bool both_count =
        summary->comparing && summary->counts_samples && result->sides[BEFORE].counter.metric != NONE;
    summary->judges_noise = (both_count || (summary->comparing && summary->knows_spread)) &&
                            (summary->query.normalize || !summary->work_differs);

    /* Each row's flat and cum is a chance for a false alarm, so they share the rate (Bonferroni). */
    double tests = 1;
    for (uint32_t node = 0; summary->judges_noise && node < result->node_count; node++)
        tests += 2 * result_has_row(result, node);
    result->noise_limit = student_limit(FALSE_ALARM_RATE / tests, INFINITY);
}

int figures_order_by_cum(const struct figures *a, const struct figures *b)
{
    const int order = ORDER(magnitude(b->cum), magnitude(a->cum));
    return order ? order : ORDER(magnitude(b->after.cum), magnitude(a->after.cum));
}

struct figures result_figures(const struct result *result, uint32_t node)
{
    return figures_of_node(result, node, &result->tallies[node]);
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

const char *result_noise_noun(const struct result *result)
{
    return result->summary.knows_spread ? "the noise between runs" : "sampling noise";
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
    if (summary->unit.family != UNIT_TIME || summary->query.mean || summary->duration_nanos <= 0)
        return 0;
    return share_of(summary->after, summary->duration_nanos) * summary->unit.size;
}
