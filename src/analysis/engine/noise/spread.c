#include <math.h>

#include "analysis/engine/runs.h"
#include "ptui/base/hash.h"

/* One side of one figure. Variances are those of the side's total. */
struct estimate {
    double size;     /* the total's magnitude */
    double grain;    /* the value of one sample */
    double squares;  /* the sum of the squares of the runs' shares of the work; 1/n for n equal ones */
    double observed; /* the variance that the runs show */
    double freedom;  /* the degrees of freedom of that */
};

static double size_of(const struct sum *sums)
{
    return fabs((double)sums[AFTER].value) + fabs((double)sums[BEFORE].value);
}

/* Each run, divided by its share of the work, estimates the total. */
static double observed_variance(const struct result *result, size_t side, const double *values)
{
    const struct run_side *runs = &result->runs.sides[side];
    double total = 0, sum = 0;
    for (size_t run = runs->first; run < runs->first + runs->count; run++)
        total += values[run];
    for (size_t run = runs->first; run < runs->first + runs->count; run++) {
        const double share = result->runs.shares[run], residual = values[run] - share * total;
        sum += share > 0 ? residual * residual / share : 0;
    }
    return runs->squares < 1 ? sum * runs->squares / (1 - runs->squares) : 0;
}

static void estimate_sides(struct estimate *estimates, const struct result *result, const struct sum *sums,
                           const struct run_column *column)
{
    double coarseness = 0; /* of this figure's samples against all, which differs for counts of objects */
    for (size_t side = 0; side < SIDES; side++) {
        const struct run_side *runs = &result->runs.sides[side];
        struct estimate *own = &estimates[side];
        *own = (struct estimate){.size = fabs((double)sums[side].value), .squares = runs->squares};
        if (own->size > 0 && runs->working > 1) {
            own->freedom = runs->working - 1;
            own->observed = column ? observed_variance(result, side, column->values) : 0;
        }
        if (own->size > 0 && column && column->samples[side] > 0 && runs->grain > 0) {
            own->grain = own->size / column->samples[side];
            coarseness = own->grain / runs->grain;
        }
    }
    for (size_t side = 0; side < SIDES; side++)
        if (estimates[side].grain <= 0)
            estimates[side].grain = result->runs.sides[side].grain * (coarseness > 0 ? coarseness : 1);
    /* An empty side was sampled as the other was. */
    for (size_t side = 0; side < result->side_count; side++)
        if (estimates[side].grain <= 0)
            estimates[side].grain = estimates[SIDES - 1 - side].grain;
}

/* Returns the variance of a side's total, if it were `size`, in a row that varies as much as is usual. */
static double usual_variance(const struct result *result, const struct estimate *side, double size)
{
    return side->grain * size + result->runs.dispersion * side->squares * size * size;
}

static double fit_dispersion(const struct result *result)
{
    double excess = 0, weight = 0;
    for (const struct tally *tally = result->tallies; tally < result->tallies + result->node_count; tally++) {
        if (!tally->runs)
            continue;
        struct estimate sides[SIDES];
        estimate_sides(sides, result, tally->flat, &tally->runs->flat);
        for (const struct estimate *side = sides; side < sides + SIDES; side++) {
            if (side->freedom <= 0)
                continue;
            excess += side->freedom * (side->observed / side->size - side->grain) / side->squares;
            weight += side->freedom * side->size;
        }
    }
    return excess > 0 ? excess / weight : 0;
}

void spread_fit(struct result *result)
{
    struct runs *runs = &result->runs;
    struct idmap seen = {0};
    for (uint32_t node = 0; node < result->node_count; node++) {
        const struct tally *tally = &result->tallies[node];
        runs->flat_sizes += size_of(tally->flat);
        /* The callers in a chain have the same samples, so theirs are one test. */
        if (tally->runs &&
            idmap_add(&seen, hash_bytes(tally->runs->cum.values, runs->count * sizeof(double), 0), node) ==
                node)
            runs->cum_sizes += size_of(tally->cum);
    }
    idmap_free(&seen);
    runs->dispersion = fit_dispersion(result);
}

double spread_weight(const struct result *result, const struct tally *tally, bool of_flat)
{
    const struct runs *runs = &result->runs;
    const double flat = runs->flat_sizes > 0 ? fmin(1, size_of(tally->flat) / runs->flat_sizes) / 2 : 0;
    const double cum = runs->cum_sizes > 0 ? fmin(1, size_of(tally->cum) / runs->cum_sizes) / 2 : 0;
    const bool are_one_test = tally->flat[AFTER].value == tally->cum[AFTER].value &&
                              tally->flat[BEFORE].value == tally->cum[BEFORE].value;
    return are_one_test ? flat + cum : of_flat ? flat : cum;
}

struct margin spread_margin(const struct result *result, const struct sum *sums,
                            const struct run_column *column)
{
    struct estimate sides[SIDES];
    estimate_sides(sides, result, sums, column);
    const struct estimate *after = &sides[AFTER], *before = &sides[BEFORE];
    const double grains = after->grain + before->grain;
    if (size_of(sums) <= 0 || grains <= 0)
        return (struct margin){0};
    if (!result->summary.comparing)
        return (struct margin){.spread = (float)sqrt(after->observed / after->squares)};

    /* If nothing changed, both sides estimate this. */
    const double common = (after->size * before->grain + before->size * after->grain) / grains;
    double freedom = 0, ratio = 0, if_equal = 0, as_seen = 0, spread = 0;
    for (const struct estimate *side = sides; side < sides + SIDES; side++) {
        if_equal += usual_variance(result, side, common);
        as_seen += usual_variance(result, side, side->size);
        if (side->freedom <= 0)
            continue;
        freedom += side->freedom;
        ratio += side->freedom * side->observed / usual_variance(result, side, side->size);
        spread += side->freedom * side->observed / side->squares;
    }
    const double usual = fmax(if_equal, as_seen), sampling = grains * common;
    ratio = column && freedom > 0 ? ratio / freedom : 1;
    spread = freedom > 0 ? sqrt(spread / freedom) : 0;
    /* What is only in a side of one run shows no spread of its own. */
    freedom = freedom > 0 ? freedom : fmax(1, result->summary.runs + result->summary.base_runs - 2.0);

    /* Sampling noise is known, not estimated, so it lends degrees of freedom as far as it explains the row.
     * Other rows lend none: a slow machine moves them all together. */
    const double lent = freedom * sampling / usual / fmax(1, ratio);
    const double moderated = fmax(ratio, (lent + freedom * ratio) / (lent + freedom));
    return (struct margin){.error = (float)sqrt(fmax(moderated * usual, sampling)),
                           .freedom = (float)(freedom + lent),
                           .spread = (float)spread};
}
