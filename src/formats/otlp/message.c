/* Each message has a dictionary of its own. Until the metrics are known, a sample has its value, and that
 * times the period, and its group says of what. */
#include "message.h"

#include "formats/common/stack_text.h"
#include "ptui/profile/edit.h"

enum { VALUE, TIMES_PERIOD, VALUE_COUNT };

/* Index 0 means none, even where a table lacks it. */
static bool is_within(struct otlp *otlp, int64_t index, size_t count)
{
    otlp->has_bad_index |= index && (uint64_t)index >= count;
    return (uint64_t)index < count;
}

static uint32_t text_at(struct otlp *otlp, int64_t index)
{
    return is_within(otlp, index, otlp->texts.count) ? otlp->texts.items[index] : 0;
}

static uint32_t text_of(struct otlp *otlp, const Otlp__Value *value)
{
    struct profile *profile = otlp->context->builder->profile;
    if (!value || value->has_int_value)
        return 0;
    return value->has_bool_value ? profile_intern(profile, value->bool_value ? "true" : "false")
           : value->string_value ? profile_intern(profile, value->string_value)
                                 : text_at(otlp, value->string_value_strindex);
}

static uint32_t attribute_text(struct otlp *otlp, struct otlp_numbers indexes, const char *key)
{
    otlp->walked += indexes.count;
    for (size_t i = 0; i < indexes.count; i++) {
        const Otlp__Attribute *attribute =
            is_within(otlp, indexes.items[i], otlp->dictionary->n_attribute_table)
                ? otlp->dictionary->attribute_table[indexes.items[i]]
                : NULL;
        if (attribute &&
            text_equal(profile_text(otlp->context->builder->profile, text_at(otlp, attribute->key_strindex)),
                       key))
            return text_of(otlp, attribute->value);
    }
    return 0;
}

static uint32_t add_mapping(struct otlp *otlp, const Otlp__Mapping *own)
{
    const struct mapping mapping = {
        own->memory_start,
        own->memory_limit,
        own->file_offset,
        text_at(otlp, own->filename_strindex),
        attribute_text(otlp, (struct otlp_numbers){own->attribute_indices, own->n_attribute_indices},
                       "process.executable.build_id.gnu"),
        true};
    return mapping.file || mapping.build_id ? builder_mapping(otlp->context->builder, mapping) : NONE;
}

static uint32_t function_at(struct otlp *otlp, int64_t index)
{
    if (!is_within(otlp, index, otlp->dictionary->n_function_table))
        return NONE;
    const Otlp__Function *own = otlp->dictionary->function_table[index];
    const uint32_t name = text_at(otlp, own->name_strindex),
                   system_name = text_at(otlp, own->system_name_strindex);
    const struct function function = {
        name ? name : system_name, system_name ? system_name : name, text_at(otlp, own->filename_strindex),
        own->start_line > 0 && own->start_line <= INT32_MAX ? (int32_t)own->start_line : 0};
    return function.name ? builder_function(otlp->context->builder, function) : NONE;
}

static uint32_t add_location(struct otlp *otlp, const Otlp__Location *own, const index_vec *mappings)
{
    struct builder *builder = otlp->context->builder;
    const uint32_t type = attribute_text(
        otlp, (struct otlp_numbers){own->attribute_indices, own->n_attribute_indices}, "profile.frame.type");
    uint32_t mapping =
        is_within(otlp, own->mapping_index, mappings->count) ? mappings->items[own->mapping_index] : NONE;
    bool is_named = false;
    for (size_t i = 0; i < own->n_lines; i++) {
        const int64_t line = own->lines[i]->line;
        const uint32_t function = function_at(otlp, own->lines[i]->function_index);
        if (function != NONE)
            builder_push_frame(builder,
                               (struct frame){.function = function,
                                              .line = line > 0 && line <= INT32_MAX ? (int32_t)line : 0});
        is_named |= function != NONE;
    }
    if (!is_named) {
        if (mapping != NONE)
            builder->profile->mappings.items[mapping].has_functions = false;
        return builder_address(builder, mapping, own->address, PROVISIONAL_NONE);
    }
    if (text_equal(profile_text(builder->profile, type), "kernel"))
        mapping = builder_mapping(
            builder, (struct mapping){.file = profile_intern(builder->profile, "[kernel.kallsyms]"),
                                      .has_functions = true});
    /* An interpreter's address is a place in its bytecode. */
    return builder_end_location(builder, (struct location){mapping == NONE ? 0 : own->address, mapping});
}

static void push_label(struct otlp *otlp, const char *key, const Otlp__Value *value)
{
    static const char *const usual[][2] = {{"thread.name", "thread"},
                                           {"thread.id", "tid"},
                                           {"process.pid", "pid"},
                                           {"process.executable.name", "process"},
                                           {"cpu.logical_number", "cpu"}};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        key = text_equal(key, usual[i][0]) ? usual[i][1] : key;
    if (*key && value && value->has_int_value)
        stack_text_id_label(otlp->context->builder, key, value->int_value);
    else if (*key)
        builder_push_text_label(otlp->context->builder, key, text_of(otlp, value));
    otlp->walked++;
}

static uint32_t labels_of(struct otlp *otlp, const Otlp__Resource *resource, struct otlp_numbers attributes)
{
    const struct profile *profile = otlp->context->builder->profile;
    for (size_t i = 0; resource && i < resource->n_attributes; i++) {
        const Otlp__KeyValue *pair = resource->attributes[i];
        bool is_repeated = false;
        const char *key = pair->key ? pair->key : profile_text(profile, text_at(otlp, pair->key_strindex));
        for (size_t earlier = i > 8 ? i - 8 : 0; earlier < i; earlier++) /* as some agents do */
            is_repeated |= text_equal(resource->attributes[earlier]->key, key);
        if (!is_repeated)
            push_label(otlp, key, pair->value);
    }
    for (size_t i = 0; i < attributes.count; i++)
        if (is_within(otlp, attributes.items[i], otlp->dictionary->n_attribute_table)) {
            const Otlp__Attribute *attribute = otlp->dictionary->attribute_table[attributes.items[i]];
            push_label(otlp, profile_text(profile, text_at(otlp, attribute->key_strindex)), attribute->value);
        }
    return builder_end_labels(otlp->context->builder);
}

static struct builder_stack stack_at(struct otlp *otlp, int64_t index)
{
    struct builder *builder = otlp->context->builder;
    const Otlp__Stack *stack =
        is_within(otlp, index, otlp->dictionary->n_stack_table) ? otlp->dictionary->stack_table[index] : NULL;
    for (size_t i = 0; stack && i < stack->n_location_indices; i++)
        if (is_within(otlp, stack->location_indices[i], otlp->locations.count))
            vec_push(&builder->stack, otlp->locations.items[stack->location_indices[i]]);
    otlp->walked += builder->stack.count;
    return builder_take_stack(builder);
}

static void add_times(struct otlp *otlp, const Otlp__Sample *own, struct otlp_numbers values, uint32_t sample)
{
    for (size_t i = 0; i < own->n_timestamps_unix_nano; i++) {
        const int64_t weight = values.count == own->n_timestamps_unix_nano ? values.items[i] : 1;
        if (weight > 0 && own->timestamps_unix_nano[i] < INT64_MAX / 2)
            times_add_instant(&otlp->context->builder->profile->times, 0, sample,
                              (int64_t)own->timestamps_unix_nano[i], (uint64_t)weight);
        otlp->has_instants = true;
    }
}

static uint32_t series_of(struct otlp *otlp, const Otlp__Profile *own)
{
    const struct profile *profile = otlp->context->builder->profile;
    struct otlp_series series = {0};
    if (own->sample_type)
        series = (struct otlp_series){text_at(otlp, own->sample_type->type_strindex),
                                      text_at(otlp, own->sample_type->unit_strindex)};
    if (own->period > 0 && own->period_type && text_equal(profile_text(profile, series.type), "samples") &&
        text_equal(profile_text(profile, text_at(otlp, own->period_type->type_strindex)), "cpu"))
        series.period_unit = text_at(otlp, own->period_type->unit_strindex);
    return intern_add(&otlp->series, &series, sizeof series);
}

static bool add_profile(void *context, const Otlp__Resource *resource, const Otlp__Profile *own)
{
    struct otlp *otlp = context;
    struct builder *builder = otlp->context->builder;
    const uint32_t group = series_of(otlp, own);
    const int64_t period =
        ((const struct otlp_series *)intern_record(&otlp->series, group))->period_unit ? own->period : 0;
    const bool is_dated =
        own->time_unix_nano && own->time_unix_nano < INT64_MAX / 2 && own->duration_nano < INT64_MAX / 4;
    const struct time_interval interval = {
        is_dated ? (int64_t)own->time_unix_nano : 0,
        is_dated ? (int64_t)(own->time_unix_nano + (own->duration_nano ? own->duration_nano : 1)) : 0};
    if (is_dated)
        otlp->span = (struct time_interval){
            otlp->span.start && otlp->span.start < interval.start ? otlp->span.start : interval.start,
            otlp->span.end > interval.end ? otlp->span.end : interval.end};
    for (size_t i = 0; i < own->n_samples; i++) {
        const struct otlp_sample parts = otlp_sample_as(own->samples[i], otlp->layout);
        int64_t values[VALUE_COUNT] = {parts.values.count ? 0
                                                          : (int64_t)own->samples[i]->n_timestamps_unix_nano};
        bool overflows = false;
        for (size_t at = 0; at < parts.values.count; at++)
            overflows |= __builtin_add_overflow(values[VALUE], parts.values.items[at], &values[VALUE]);
        overflows |= __builtin_mul_overflow(values[VALUE], period, &values[TIMES_PERIOD]);
        const uint32_t labels = labels_of(otlp, resource, parts.attributes);
        const uint32_t sample =
            builder_sum_sample(builder, &(struct builder_sample){stack_at(otlp, own->samples[i]->stack_index),
                                                                 values, VALUE_COUNT, labels, group});
        if (overflows || sample == NONE)
            return error_set(otlp->context->error,
                             OTLP_DAMAGED "its values add up to more than 64 bits can hold");
        if (otlp->walked > stack_text_most_frames(otlp->context->stream))
            return error_set(otlp->context->error,
                             "has so many frames and labels in its samples that they would fill the memory");
        add_times(otlp, own->samples[i], parts.values, sample);
        if (!own->samples[i]->n_timestamps_unix_nano && is_dated && values[VALUE] > 0)
            times_add_spread(&builder->profile->times, 0, sample, interval, (uint64_t)values[VALUE]);
    }
    return true;
}

bool otlp_add_message(struct otlp *otlp, const Otlp__Data *data)
{
    const Otlp__Dictionary *dictionary = otlp->dictionary = data->dictionary;
    otlp->texts.count = otlp->locations.count = 0;
    for (size_t i = 0; i < dictionary->n_string_table; i++)
        vec_push(&otlp->texts, profile_intern(otlp->context->builder->profile, dictionary->string_table[i]));
    index_vec mappings = {0};
    for (size_t i = 0; i < dictionary->n_mapping_table; i++)
        vec_push(&mappings, add_mapping(otlp, dictionary->mapping_table[i]));
    for (size_t i = 0; i < dictionary->n_location_table; i++)
        vec_push(&otlp->locations, add_location(otlp, dictionary->location_table[i], &mappings));
    vec_free(&mappings);
    return otlp_each_profile(data, add_profile, otlp) &&
           (!otlp->has_bad_index ||
            error_set(otlp->context->error, OTLP_DAMAGED "an index is past the end of its table"));
}

static uint32_t metric_named(struct profile *profile, const char *type, const char *unit)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (text_equal(profile_metric_type(profile, i), type) &&
            text_equal(profile_metric_unit(profile, i), unit))
            return i;
    profile_add_metric(profile, type, unit);
    return (uint32_t)profile->metrics.count - 1;
}

static void add_metrics(const struct otlp *otlp)
{
    struct builder *builder = otlp->context->builder;
    struct profile *profile = builder->profile;
    uint32_t *metrics = memory_indexes((size_t)VALUE_COUNT * intern_count(&otlp->series));
    for (size_t group = 0; group < intern_count(&otlp->series); group++) {
        const struct otlp_series *series = intern_record(&otlp->series, (uint32_t)group);
        metrics[VALUE_COUNT * group] =
            metric_named(profile, series->type ? profile_text(profile, series->type) : PLAIN_COUNT,
                         profile_text(profile, series->unit));
        if (series->period_unit)
            metrics[VALUE_COUNT * group + TIMES_PERIOD] =
                metric_named(profile, "cpu", profile_text(profile, series->period_unit));
        if (text_equal(profile_text(profile, series->type), "samples")) {
            /* Or it would be taken to count the samples of another type. */
            struct metric *count = &profile->metrics.items[metrics[VALUE_COUNT * group]];
            count->has_meaning = true;
            count->meaning = series->period_unit ? MEANS_CPU : MEANS_OTHER;
        }
        if (!group)
            profile->default_type = vec_last(&profile->metrics).type;
    }
    int64_t *values = profile_reset_values(profile);
    for (size_t at = 0; at < (size_t)VALUE_COUNT * profile_sample_count(profile); at++) {
        const uint32_t sample = (uint32_t)(at / VALUE_COUNT),
                       metric =
                           metrics[(size_t)VALUE_COUNT * builder_group(builder, sample) + at % VALUE_COUNT];
        if (metric != NONE)
            profile->values.items[sample * profile->metrics.count + metric] = values[at];
    }
    free(values);
    free(metrics);
}

bool otlp_finish(struct otlp *otlp, bool ok)
{
    enum { MOST_SERIES = 64 };
    struct profile *profile = otlp->context->builder->profile;
    ok = ok &&
         (intern_count(&otlp->series) ||
          error_set(otlp->context->error, "is OpenTelemetry data without a profile in it")) &&
         (intern_count(&otlp->series) <= MOST_SERIES ||
          error_set(otlp->context->error, "has more than %d types of sample", MOST_SERIES));
    if (ok) {
        add_metrics(otlp);
        profile->time_nanos = otlp->span.start;
        profile->duration_nanos =
            otlp->span.end - otlp->span.start > 1 ? otlp->span.end - otlp->span.start : 0;
        if (!otlp->has_instants && profile->times.intervals.count <= 1)
            times_free(&profile->times);
        profile->times.is_series = !otlp->has_instants && profile->times.count;
        profile_add_note(
            profile, "experimental",
            "OpenTelemetry's format for profiles is still changing. ptui knows its releases 1.8 to 1.11.");
    }
    intern_free(&otlp->series);
    vec_free(&otlp->texts);
    vec_free(&otlp->locations);
    return ok;
}
