#include "ptui/analysis/engine/interval.h"

#include <math.h>

#include "analysis/engine/engine.h"
#include "ptui/base/statistics.h"

static int64_t clamped(double value)
{
    return (int64_t)fmax(-0x1p62, fmin(0x1p62, value));
}

/* The error shrinks with the root of the runs, and each one adds to the degrees of freedom. */
static bool would_settle(const struct summary *summary, double change, struct margin margin, uint32_t more)
{
    const double after = summary->runs, before = summary->base_runs;
    const double error =
        (double)margin.error * sqrt((1 / (after + more) + 1 / (before + more)) / (1 / after + 1 / before));
    const double freedom = (double)margin.freedom * (after + before + 2 * more - 2) / (after + before - 2);
    return student_chance(change / error, freedom) < (double)margin.chance;
}

static uint32_t runs_to_settle(const struct summary *summary, double change, struct margin margin)
{
    if (!summary->knows_spread || !would_settle(summary, change, margin, MOST_MORE_RUNS))
        return 0;
    uint32_t more = 1;
    while (!would_settle(summary, change, margin, more))
        more++;
    return more;
}

struct interval figures_interval(const struct result *result, const struct figures *figures, bool of_flat)
{
    const struct margin margin = of_flat ? figures->flat_margin : figures->cum_margin;
    if (margin.error <= 0 || margin.chance <= 0)
        return (struct interval){0};
    const bool is_significant = of_flat ? figures->flat_significant : figures->cum_significant;
    const double change = (double)(of_flat ? figures->flat : figures->cum);
    const double reach = (double)margin.error * student_limit((double)margin.chance, (double)margin.freedom);
    return (struct interval){true, clamped(ceil(change - reach)), clamped(floor(change + reach)),
                             is_significant ? 0 : runs_to_settle(&result->summary, change, margin)};
}

bool figures_doubtful(const struct figures *figures, bool of_flat)
{
    struct margin alone = of_flat ? figures->flat_margin : figures->cum_margin;
    alone.chance = (float)FALSE_ALARM_RATE;
    return !(of_flat ? figures->flat_significant : figures->cum_significant) &&
           margin_is_passed(alone, of_flat ? figures->flat : figures->cum);
}

double figures_spread(const struct figures *figures, bool of_flat)
{
    const double after = (double)magnitude(of_flat ? figures->after.flat : figures->after.cum);
    const double before = (double)magnitude(of_flat ? figures->before.flat : figures->before.cum);
    const double size =
        after > 0 && before > 0 ? sqrt((after * after + before * before) / 2) : after + before;
    return size > 0 ? (double)(of_flat ? figures->flat_margin : figures->cum_margin).spread / size : 0;
}
