/* Figures per operation: which operations count, and the subject brought to the base's work. */
#include <math.h>

#include "engine.h"

/* A benchmark's function, under the query. */
struct function_work {
    bool has_samples, is_kept, counts;
    double ops;
    double cost, cost_as_base; /* of its operations here, and of as many as the base did */
};

struct side_work {
    struct side *side;
    const struct work *work;
    struct function_work *functions;
    uint32_t count; /* 0 if the operations were given as a number */
};

static int64_t stored_value(const struct side *side, uint32_t sample)
{
    return profile_value(side->profile, sample, side->metric);
}

static struct side_work survey(struct side *side)
{
    const struct work *work = &side->profile->work;
    const uint32_t count = intern_count(&work->functions);
    const struct side_work own = {side, work, memory_zeroed(count, sizeof *own.functions), count};
    for (size_t i = 0; i < work->benchmarks.count; i++)
        own.functions[work->benchmarks.items[i].function].ops += work->benchmarks.items[i].ops;
    for (uint32_t sample = 0; count && sample < profile_sample_count(side->profile); sample++) {
        const uint32_t function = work_function_of(work, sample);
        if (function != NONE && stored_value(side, sample)) {
            own.functions[function].has_samples = true;
            own.functions[function].is_kept |= side->standing[sample] == SAMPLE_KEPT;
        }
    }
    return own;
}

static const struct function_work *counterpart(const struct side_work *own, uint32_t function,
                                               const struct side_work *other)
{
    const uint32_t theirs =
        intern_find_text(&other->work->functions, intern_text(&own->work->functions, function));
    return theirs == NONE ? NULL : &other->functions[theirs];
}

/* Operations count if the filters leave some of their cost, on either side. Returns whether the filters left
 * out a benchmark. */
static bool choose_functions(struct side_work *own, const struct side_work *other)
{
    bool any_counts = false, any_dropped = false;
    for (uint32_t i = 0; i < own->count; i++) {
        struct function_work *function = &own->functions[i];
        const struct function_work *theirs = counterpart(own, i, other);
        function->counts = function->is_kept || (theirs && theirs->is_kept);
        any_counts |= function->counts;
        any_dropped |= function->has_samples && !function->counts;
    }
    for (uint32_t i = 0; !any_counts && i < own->count; i++)
        own->functions[i].counts = true;
    return any_counts && any_dropped;
}

/* What the other benchmarks cost is no part of these operations, so it leaves the total too. */
static void drop_other_benchmarks(const struct side_work *own)
{
    uint8_t *standing = own->side->standing;
    for (uint32_t sample = 0; sample < profile_sample_count(own->side->profile); sample++) {
        const uint32_t function = work_function_of(own->work, sample);
        if (function == NONE ? standing[sample] != SAMPLE_KEPT : !own->functions[function].counts)
            standing[sample] = SAMPLE_ELSEWHERE;
    }
}

static int64_t counted_ops(const struct side_work *own)
{
    double ops = 0;
    for (uint32_t i = 0; i < own->count; i++)
        ops += own->functions[i].counts ? own->functions[i].ops : 0;
    return own->count ? llround(ops) : own->work->ops;
}

static struct counted_benchmarks describe(const struct side_work *own)
{
    struct counted_benchmarks counted = {0};
    for (uint32_t i = 0; i < own->work->benchmarks.count; i++) {
        const uint32_t function = own->work->benchmarks.items[i].function;
        if (own->functions[function].counts && !counted.count++) {
            counted.first = intern_text(&own->work->names, i);
            counted.first_function = intern_text(&own->work->functions, function);
        }
    }
    for (uint32_t i = 0; i < own->count; i++)
        counted.functions += own->functions[i].counts;
    return counted;
}

/* Returns the printed figure that goes best with the metric. */
static enum op_cost cost_for(const struct summary *summary)
{
    if (summary->meaning != MEANS_ALLOCATED && summary->meaning != MEANS_IN_USE)
        return OP_NANOSECONDS;
    return summary->unit.family == UNIT_MEMORY ? OP_BYTES : OP_OBJECTS;
}

/* Stacks do not tell the sub-benchmarks of a function apart, so each weighs as its printed cost. Returns how
 * many benchmarks both sides ran. */
static size_t price_as_base(struct side_work *own, const struct work *base, enum op_cost kind)
{
    const struct work *work = own->work;
    bool is_printed = false;
    for (size_t i = 0; i < work->benchmarks.count; i++)
        is_printed |= work->benchmarks.items[i].costs[kind] > 0;
    size_t shared = 0;
    for (uint32_t i = 0; i < work->benchmarks.count; i++) {
        const struct benchmark *benchmark = &work->benchmarks.items[i];
        struct function_work *function = &own->functions[benchmark->function];
        const uint32_t theirs = intern_find_text(&base->names, intern_text(&work->names, i));
        const double cost = fmax(benchmark->costs[is_printed ? kind : OP_NANOSECONDS], 1e-9);
        function->cost += cost * benchmark->ops;
        function->cost_as_base += cost * (theirs == NONE ? benchmark : &base->benchmarks.items[theirs])->ops;
        shared += function->counts && theirs != NONE;
    }
    return shared;
}

/* Each benchmark ran for a set time, so each needs a factor of its own. What belongs to none, such as
 * garbage collection, gets their mean. Returns the factors by sample. */
static double *factors_by_benchmark(const struct side_work *own)
{
    const uint32_t count = profile_sample_count(own->side->profile);
    double *factors = memory_zeroed(count, sizeof *factors), plain = 0, scaled = 0;
    for (uint32_t sample = 0; sample < count; sample++) {
        const uint32_t index = work_function_of(own->work, sample);
        if (index == NONE || !own->functions[index].counts)
            continue;
        const double size = (double)magnitude(stored_value(own->side, sample));
        factors[sample] = own->functions[index].cost_as_base / own->functions[index].cost;
        plain += size;
        scaled += size * factors[sample];
    }
    for (uint32_t sample = 0; sample < count; sample++)
        if (work_function_of(own->work, sample) == NONE)
            factors[sample] = plain > 0 ? scaled / plain : 1;
    return factors;
}

static void scale_to_base(struct summary *summary, struct side_work *own, const struct side_work *base)
{
    const size_t here = summary->benchmarks.count, there = describe(base).count;
    /* Two lone benchmarks are compared whatever they are called. */
    const size_t shared = here > 1 || there > 1 ? price_as_base(own, base->work, cost_for(summary)) : 0;
    summary->benchmarks.are_matched = shared > 0;
    summary->benchmarks.unmatched = here && there && here + there > 2 ? here + there - 2 * shared : 0;
    double *factors = shared ? factors_by_benchmark(own) : NULL;
    side_scale(own->side, factors ? 1 : (double)summary->base_ops / (double)summary->ops, factors);
    free(factors);
}

static bool is_per_op(const struct summary *summary)
{
    return summary->subject->work.ops && (!summary->base || summary->base->work.ops) &&
           !summary->query.mean && !query_has_range(&summary->query) &&
           !metric_is_level(summary->subject, summary->metric, summary->meaning);
}

bool work_differs(const struct summary *summary)
{
    return !(summary->base && summary->subject->work.ops && summary->base->work.ops) &&
           metric_work_differs(summary->subject, summary->base, summary->metric);
}

void work_apply(struct result *result)
{
    struct summary *summary = &result->summary;
    if (!is_per_op(summary))
        return;
    struct side_work sides[SIDES] = {{0}};
    const size_t last = summary->comparing ? BEFORE : AFTER;
    for (size_t side = 0; side <= last; side++)
        sides[side] = survey(&result->sides[side]);
    for (size_t side = 0; side <= last; side++)
        if (choose_functions(&sides[side], &sides[last - side]))
            drop_other_benchmarks(&sides[side]);
    summary->ops = counted_ops(&sides[AFTER]);
    summary->base_ops = summary->base && last ? counted_ops(&sides[BEFORE]) : 0;
    summary->benchmarks = describe(&sides[AFTER]);
    if (summary->query.normalize)
        result->sides[AFTER].scale = sides_normal_scale(result, summary->metric);
    else if (summary->base_ops)
        scale_to_base(summary, &sides[AFTER], &sides[BEFORE]);
    for (size_t side = 0; side < SIDES; side++)
        free(sides[side].functions);
}
