#include "engine.h"
#include "ptui/base/text.h"

static void add_side(struct analysis *analysis, const struct profile *profile, uint32_t metric, double scale)
{
    analysis->sides[analysis->side_count++] =
        (struct side){.profile = profile,
                      .first_sample = analysis->sample_count,
                      .metric = metric,
                      .scale = scale,
                      .counter = metric_sample_counter(profile, metric)};
    analysis->sample_count += profile_sample_count(profile);
}

static bool add_base(struct analysis *analysis, const struct profile *base, struct error *error)
{
    const struct summary *summary = &analysis->summary;
    const char *type = profile_metric_type(summary->subject, summary->metric);
    const uint32_t metric = profile_find_metric(base, type);
    if (metric == NONE || !unit_convertible(unit_parse(profile_metric_unit(base, metric)), summary->unit))
        return error_set(error, "%s: has no metric %s to compare with %s", base->name, type,
                         summary->subject->name);
    const double scale = unit_parse(profile_metric_unit(base, metric)).size / summary->unit.size;
    if ((double)base->metrics.items[metric].total * scale +
            (double)summary->subject->metrics.items[summary->metric].total >
        0x1.fp62)
        return error_set(error, "%s: the values of %s add up to more than 64 bits can hold", base->name,
                         type);
    add_side(analysis, base, metric, scale);
    return true;
}

static bool choose_sides(struct analysis *analysis, struct error *error)
{
    struct summary *summary = &analysis->summary;
    if (!metric_resolve(summary->subject, summary->query.metric, &summary->metric, error))
        return false;
    summary->unit = unit_parse(profile_metric_unit(summary->subject, summary->metric));
    summary->meaning = metric_meaning(summary->subject, summary->metric);
    add_side(analysis, summary->subject, summary->metric, 1);
    return !summary->base || add_base(analysis, summary->base, error);
}

static void summarize(struct analysis *analysis)
{
    struct summary *summary = &analysis->summary;
    summary->after = analysis->kept[AFTER].value;
    summary->before = analysis->kept[BEFORE].value;
    summary->total = summary->before ? summary->before : summary->after;
    summary->counts_samples = analysis->sides[AFTER].counter.metric != NONE;
    summary->samples = analysis->kept[AFTER].count;
}

struct analysis *analysis_run(const struct profile *subject, const struct profile *base,
                              const struct query *query, const struct task *task, struct error *error)
{
    struct analysis *analysis = memory_zeroed(1, sizeof *analysis);
    analysis->holders = 1;
    analysis->summary = (struct summary){.query = *query, .subject = subject, .base = base};
    if (choose_sides(analysis, error)) {
        routines_build(analysis);
        nodes_build(analysis);
        totals_add_up(analysis, task);
        summarize(analysis);
        if (!task_cancelled(task))
            return analysis;
        error_format(error, false, "cancelled");
    }
    analysis_release(analysis);
    return NULL;
}

struct analysis *analysis_retain(struct analysis *analysis)
{
    analysis->holders++;
    return analysis;
}

void analysis_release(struct analysis *analysis)
{
    if (!analysis || --analysis->holders > 0)
        return;
    for (size_t index = 0; index < analysis->side_count; index++) {
        struct side *side = &analysis->sides[index];
        free(side->routine_of);
        free(side->node_of);
        free(side->frame_flags);
    }
    free(analysis->tallies);
    vec_free(&analysis->nodes);
    vec_free(&analysis->routines);
    intern_free(&analysis->strings);
    free(analysis);
}

const struct summary *analysis_summary(const struct analysis *analysis)
{
    return &analysis->summary;
}

uint32_t analysis_node_count(const struct analysis *analysis)
{
    return (uint32_t)analysis->nodes.count;
}

const struct node *analysis_node(const struct analysis *analysis, uint32_t node)
{
    return &analysis->nodes.items[node];
}

const struct routine *analysis_routine(const struct analysis *analysis, uint32_t routine)
{
    return &analysis->routines.items[routine];
}

uint32_t analysis_all_node(const struct analysis *analysis)
{
    return analysis->all_node;
}
