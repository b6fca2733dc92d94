#include "ptui/profile/merge.h"

#include "copier.h"
#include "ptui/base/idmap.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"

struct merger {
    struct copier copier;
    bool keeps_times; /* every profile so far had times that go together */
    bool is_dated;    /* they are by the wall clock */
};

/* Where a metric of the sum is in the profile being added. */
struct column {
    uint32_t metric;
    double factor;
};

struct merger *merger_create(void)
{
    return memory_zeroed(1, sizeof(struct merger));
}

uint32_t profile_matching_metric(const struct profile *profile, uint32_t metric, const struct profile *other)
{
    const char *type = profile_metric_type(profile, metric);
    const bool in_place =
        metric < other->metrics.count && text_equal(profile_metric_type(other, metric), type);
    const uint32_t found = in_place ? metric : profile_find_metric(other, type);
    return found != NONE && unit_convertible(unit_parse(profile_metric_unit(profile, metric)),
                                             unit_parse(profile_metric_unit(other, found)))
               ? found
               : NONE;
}

static void describe_types(struct buffer *out, const struct profile *profile)
{
    buffer_format(out, "%s (", profile->name);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        buffer_format(out, "%s%s/%s", metric ? ", " : "", profile_metric_type(profile, metric),
                      profile_metric_unit(profile, metric));
    if (profile->period_type)
        buffer_format(out, "; sampled by %s", profile_text(profile, profile->period_type));
    buffer_add(out, ")");
}

bool profile_check_compatible(const struct profile *a, const struct profile *b, const char *verb,
                              struct error *error)
{
    bool shares_metric = false;
    for (uint32_t metric = 0; metric < a->metrics.count; metric++)
        shares_metric |= profile_matching_metric(a, metric, b) != NONE;
    if (shares_metric && (!a->period_type || !b->period_type ||
                          text_equal(profile_text(a, a->period_type), profile_text(b, b->period_type))))
        return true;
    struct buffer both = {0};
    describe_types(&both, a);
    buffer_add(&both, " with ");
    describe_types(&both, b);
    error_format(error, false, "cannot %s %s: they measure different things", verb, both.bytes);
    buffer_free(&both);
    return false;
}

static void adopt_header(struct copier *copier)
{
    struct profile *sum = copier->to.profile;
    const struct profile *first = copier->from;
    for (size_t i = 0; i < first->metrics.count; i++) {
        struct metric metric = first->metrics.items[i];
        metric.type = copier_text(copier, metric.type);
        metric.unit = copier_text(copier, metric.unit);
        vec_push(&sum->metrics, metric);
    }
    sum->times.is_series = first->times.is_series;
    sum->runtime = first->runtime;
    sum->stack_depth = first->stack_depth;
    sum->marks_cuts = true;
    sum->default_type = copier_text(copier, first->default_type);
    sum->period_type = copier_text(copier, first->period_type);
    sum->period_unit = copier_text(copier, first->period_unit);
    sum->drop_frames = copier_text(copier, first->drop_frames);
    sum->keep_frames = copier_text(copier, first->keep_frames);
}

static void merge_header(struct copier *copier)
{
    struct profile *sum = copier->to.profile;
    const struct profile *from = copier->from;
    const struct unit to_unit = unit_parse(profile_text(sum, sum->period_unit));
    const struct unit from_unit = unit_parse(profile_text(from, from->period_unit));
    int64_t period = 0;
    if (unit_convertible(from_unit, to_unit) &&
        unit_scale(from->period, from_unit.size / to_unit.size, &period) && period > sum->period)
        sum->period = period;
    if (__builtin_add_overflow(sum->duration_nanos, from->duration_nanos, &sum->duration_nanos))
        sum->duration_nanos = 0;
    if (from->time_nanos && (!sum->time_nanos || from->time_nanos < sum->time_nanos))
        sum->time_nanos = from->time_nanos;
    sum->doc_url = sum->doc_url ? sum->doc_url : copier_text(copier, from->doc_url);
    sum->is_from_elsewhere |= from->is_from_elsewhere;
    sum->marks_cuts &= from->marks_cuts;
    sum->has_pprof_names |= from->has_pprof_names;
    if (sum->runtime && !(from->runtime && text_equal(sum->runtime, from->runtime)))
        sum->runtime = NULL;
    if (sum->stack_depth != from->stack_depth)
        sum->stack_depth = STACKS_UNSTATED;
    struct idmap earlier = {0};
    for (size_t i = 0; i < sum->comments.count; i++)
        idmap_set(&earlier, sum->comments.items[i], 0);
    for (size_t i = 0; i < from->comments.count; i++) {
        const uint32_t comment = copier_text(copier, from->comments.items[i]);
        if (idmap_get(&earlier, comment) == NONE)
            vec_push(&sum->comments, comment);
    }
    idmap_free(&earlier);
    sum->truncation.remedy = sum->truncation.remedy ? sum->truncation.remedy : from->truncation.remedy;
    for (size_t i = 0; i < from->notes.count; i++)
        profile_add_note(sum, from->notes.items[i].id, "%s", from->notes.items[i].text);
}

static void note_dropped(struct profile *sum, const char *type)
{
    profile_add_note(sum, "merge", "The metric %s is left out, as not every merged profile has it.", type);
}

static void drop_metrics_missing_in(struct profile *sum, const struct profile *from)
{
    const size_t width = sum->metrics.count;
    index_vec kept = {0};
    for (uint32_t metric = 0; metric < width; metric++) {
        if (profile_matching_metric(sum, metric, from) == NONE)
            note_dropped(sum, profile_metric_type(sum, metric));
        else
            vec_push(&kept, metric);
    }
    if (kept.count < width) {
        sum->corrections.list.count = 0;
        sum->values.count = 0;
        for (size_t sample = 0; sample < profile_sample_count(sum); sample++)
            for (size_t i = 0; i < kept.count; i++)
                sum->values.items[sum->values.count++] = sum->values.items[sample * width + kept.items[i]];
        for (size_t i = 0; i < kept.count; i++)
            sum->metrics.items[i] = sum->metrics.items[kept.items[i]];
        sum->metrics.count = kept.count;
    }
    vec_free(&kept);
}

static bool refuse_overflow(const struct profile *from, struct error *error)
{
    return error_set(error, "%s: merging it makes values of more than 64 bits", from->name);
}

/* Brings the sum's metrics into line with the profile's, and says where each is to be found. */
static bool align_metrics(struct copier *copier, struct column *columns, struct error *error)
{
    struct profile *sum = copier->to.profile;
    const struct profile *from = copier->from;
    for (uint32_t metric = 0; metric < from->metrics.count; metric++)
        if (profile_matching_metric(from, metric, sum) == NONE)
            note_dropped(sum, profile_metric_type(from, metric));
    drop_metrics_missing_in(sum, from);
    for (uint32_t metric = 0; metric < sum->metrics.count; metric++) {
        const uint32_t theirs = profile_matching_metric(sum, metric, from);
        struct metric *own = &sum->metrics.items[metric];
        own->has_meaning &=
            from->metrics.items[theirs].has_meaning && from->metrics.items[theirs].meaning == own->meaning;
        const double own_size = unit_parse(profile_metric_unit(sum, metric)).size;
        const double their_size = unit_parse(profile_metric_unit(from, theirs)).size;
        columns[metric] = (struct column){theirs, their_size > own_size ? their_size / own_size : 1};
        if (their_size >= own_size)
            continue;
        sum->corrections.list.count = 0;
        own->unit = copier_text(copier, from->metrics.items[theirs].unit);
        for (size_t i = metric; i < sum->values.count; i += sum->metrics.count)
            if (!unit_scale(sum->values.items[i], own_size / their_size, &sum->values.items[i]))
                return refuse_overflow(from, error);
    }
    return true;
}

/* `values` is room for one of each metric. False if one overflows. A sample of zeros is left out. */
static bool add_sample(struct copier *copier, uint32_t sample, const struct column *columns, int64_t *values,
                       uint32_t *sample_of)
{
    struct builder *sum = &copier->to;
    const struct profile *from = copier->from;
    const size_t width = sum->profile->metrics.count;
    bool any = false;
    for (size_t i = 0; i < width; i++) {
        values[i] = profile_value(from, sample, columns[i].metric);
        any |= values[i] != 0;
        if (columns[i].factor != 1 && values[i] && !unit_scale(values[i], columns[i].factor, &values[i]))
            return false;
    }
    if (!any)
        return true;
    const uint32_t labels = copier_label_set(copier, from->label_sets.items[sample]);
    const uint32_t first = from->stack_starts.items[sample],
                   depth = from->stack_starts.items[sample + 1] - first;
    uint32_t *stack = vec_reserve(&sum->stack, depth);
    for (uint32_t i = 0; i < depth; i++)
        stack[i] = copier_location(copier, from->stacks.items[first + i]);
    const uint32_t added =
        builder_sum_sample(sum, &(struct builder_sample){{stack, depth}, values, width, labels});
    if (sample_of)
        sample_of[sample] = added;
    return added != NONE;
}

static bool is_timed(const struct profile *profile)
{
    return profile->times.count || profile->times.is_series;
}

/* Entries share out a sample's values by their weights, so those must mean the same in every part. */
static bool times_go_together(const struct merger *merger, const struct profile *from)
{
    const struct profile *sum = merger->copier.to.profile;
    bool fit = is_timed(from) && from->times.is_series == sum->times.is_series &&
               (from->times.is_series || (from->time_nanos > 0) == merger->is_dated);
    for (uint32_t metric = 0; fit && metric < sum->metrics.count; metric++) {
        const uint32_t theirs = profile_matching_metric(sum, metric, from);
        fit = theirs == NONE ||
              (from->metrics.items[theirs].time_tracks == sum->metrics.items[metric].time_tracks &&
               text_equal(profile_metric_unit(from, theirs), profile_metric_unit(sum, metric)));
    }
    return fit;
}

/* Recordings without a date stay on their own clocks, which those of one machine share. */
static void add_times(struct merger *merger, const uint32_t *sample_of)
{
    struct times *times = &merger->copier.to.profile->times;
    const struct profile *from = merger->copier.from;
    int64_t delay = 0;
    if (merger->is_dated && !times->is_series &&
        __builtin_sub_overflow(from->time_nanos, from->times.first, &delay))
        delay = 0;
    times_add_all(times, &from->times, sample_of, delay);
    for (size_t i = 0; i < from->times.marks.count; i++) {
        struct time_mark mark = from->times.marks.items[i];
        mark.name = copier_text(&merger->copier, mark.name);
        if (!__builtin_add_overflow(mark.interval.start, delay, &mark.interval.start) &&
            !__builtin_add_overflow(mark.interval.end, delay, &mark.interval.end))
            vec_push(&times->marks, mark);
    }
}

/* They are kept only while no metric is dropped or converted. */
static void add_corrections(struct copier *copier, const struct column *columns)
{
    struct profile *sum = copier->to.profile;
    for (size_t i = 0; i < copier->from->corrections.list.count; i++) {
        struct call_correction correction = copier->from->corrections.list.items[i];
        if (correction.metric >= sum->metrics.count ||
            columns[correction.metric].metric != correction.metric || columns[correction.metric].factor != 1)
            continue;
        correction.caller = correction.caller == NONE ? NONE : copier_location(copier, correction.caller);
        correction.callee = copier_location(copier, correction.callee);
        vec_push(&sum->corrections.list, correction);
    }
}

static bool add_samples(struct merger *merger, const struct column *columns, struct error *error)
{
    struct profile *sum = merger->copier.to.profile;
    const struct profile *from = merger->copier.from;
    if (sum->stacks.count + from->stacks.count >= NONE)
        return error_set(error, "%s: merging it makes more frames than ptui can index", from->name);
    int64_t *values = memory_zeroed(sum->metrics.count, sizeof *values);
    uint32_t *sample_of = merger->keeps_times ? memory_indexes(profile_sample_count(from)) : NULL;
    bool fits = true;
    for (uint32_t sample = 0; fits && sample < profile_sample_count(from); sample++)
        fits = add_sample(&merger->copier, sample, columns, values, sample_of);
    if (sample_of)
        add_times(merger, sample_of);
    free(sample_of);
    add_corrections(&merger->copier, columns);
    free(values);
    return fits || refuse_overflow(from, error);
}

bool merger_add(struct merger *merger, const struct profile *profile, struct error *error)
{
    struct copier *copier = &merger->copier;
    const bool is_first = !copier->to.profile;
    if (is_first)
        copier->to.profile = profile_create(profile->name);
    else if (!profile_check_compatible(copier->to.profile, profile, "merge", error))
        return false;
    copier_begin(copier, profile);
    if (is_first) {
        adopt_header(copier);
        merger->is_dated = profile->time_nanos > 0;
    }
    merger->keeps_times = (is_first || merger->keeps_times) && times_go_together(merger, profile);
    if (!merger->keeps_times)
        times_free(&copier->to.profile->times);
    merge_header(copier);
    struct column *columns = memory_zeroed(copier->to.profile->metrics.count, sizeof *columns);
    const bool ok = align_metrics(copier, columns, error) && add_samples(merger, columns, error);
    free(columns);
    return ok;
}

struct profile *merger_finish(struct merger *merger, struct error *error)
{
    struct profile *sum = merger->copier.to.profile;
    if (sum && profile_finish(sum, error)) {
        merger->copier.to.profile = NULL;
    } else if (sum) {
        error_format(error, false, "the sum of %s and the others %s", sum->name, error->message);
        sum = NULL;
    }
    merger_abandon(merger);
    return sum;
}

void merger_abandon(struct merger *merger)
{
    if (!merger)
        return;
    profile_free(merger->copier.to.profile);
    copier_free(&merger->copier);
    free(merger);
}
