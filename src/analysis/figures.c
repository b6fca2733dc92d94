#include "engine.h"

struct figures figures_of(const struct analysis *analysis, const struct tally *tally)
{
    (void)analysis;
    struct figures figures = {
        .before = {tally->flat[BEFORE].value, tally->cum[BEFORE].value},
        .after = {tally->flat[AFTER].value, tally->cum[AFTER].value},
        .samples = {tally->flat[AFTER].count, tally->cum[AFTER].count},
    };
    figures.flat = figures.after.flat - figures.before.flat;
    figures.cum = figures.after.cum - figures.before.cum;
    return figures;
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
