#include "ptui/io/limits.h"

#include "ptui/base/units.h"

/* Names are copied and compared at each use, and a small file can use a long one very often. */
enum { NAME_USE_FACTOR = 4 };

static struct numeral in_bytes(uint64_t size)
{
    return unit_for_people((int64_t)size, unit_parse("bytes"));
}

static bool refuse_size(const char *verb, uint64_t size, const char *how, struct error *error)
{
    return error_set(error, "%s more than %s%s: if you trust it, raise the limit with --max_size", verb,
                     in_bytes(size).text, how);
}

uint64_t limits_size(const struct limits *limits)
{
    return limits->max_size ? limits->max_size : LIMITS_USUAL_SIZE;
}

uint64_t limits_room(const struct limits *limits)
{
    return limits->max_size > LIMITS_USUAL_SIZE ? limits->max_size : LIMITS_USUAL_SIZE;
}

static bool check_counts(const struct profile *profile, struct error *error)
{
    const struct {
        size_t count, most;
        const char *noun;
    } tables[] = {
        {profile->label_sets.count, LIMITS_SAMPLES, "samples"},
        {profile->labels.count, LIMITS_SAMPLES, "labels"},
        {profile->metrics.count, LIMITS_METRICS, "metrics"},
        {profile->locations.count, LIMITS_ENTRIES, "locations"},
        {profile->functions.count, LIMITS_ENTRIES, "functions"},
        {profile->mappings.count, LIMITS_MAPPINGS, "mappings"},
        {profile->comments.count, LIMITS_ENTRIES, "comments"},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (tables[i].count > tables[i].most)
            return error_set(error, "has more than the %s %s that ptui reads: record a shorter profile",
                             unit_grouped((int64_t)tables[i].most).text, tables[i].noun);
    return true;
}

#define BYTES_OF(vec) ((uint64_t)(vec).count * sizeof *(vec).items)

static uint64_t table_bytes(const struct profile *profile)
{
    return BYTES_OF(profile->stacks) + BYTES_OF(profile->values) + BYTES_OF(profile->frames) +
           BYTES_OF(profile->locations) + BYTES_OF(profile->functions) + BYTES_OF(profile->labels) +
           BYTES_OF(profile->strings.entries) + times_bytes(&profile->times);
}

bool limits_check(const struct limits *limits, struct usage usage, struct error *error)
{
    if (limits->rule == SIZE_FREE)
        return true;
    const bool is_recording = limits->rule == SIZE_OF_RECORDING;
    const uint64_t most = limits_size(limits) * (is_recording ? LIMITS_RECORDING_FACTOR : 1);
    if (usage.unpacked_within > most || (limits->is_unpacked && usage.read > most))
        return refuse_size("unpacks to", most, "", error);
    if (!is_recording && usage.read > most)
        return refuse_size("has", most, "", error);
    if (usage.held + (limits->profile ? table_bytes(limits->profile) : 0) > limits_room(limits))
        return refuse_size("needs", limits_room(limits), " of memory", error);
    return !limits->profile || check_counts(limits->profile, error);
}

static uint64_t function_bytes(const struct profile *profile, uint32_t index)
{
    const struct function *function = &profile->functions.items[index];
    const struct intern *strings = &profile->strings;
    return (uint64_t)intern_size(strings, function->name) + intern_size(strings, function->system_name) +
           intern_size(strings, function->file);
}

static uint64_t mapping_bytes(const struct profile *profile, uint32_t index)
{
    const struct mapping *mapping = &profile->mappings.items[index];
    return (uint64_t)intern_size(&profile->strings, mapping->file) +
           intern_size(&profile->strings, mapping->build_id);
}

static uint64_t name_use(const struct profile *profile)
{
    const struct intern *strings = &profile->strings;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < profile->functions.count; i++)
        bytes += function_bytes(profile, i);
    for (uint32_t i = 0; i < profile->mappings.count; i++)
        bytes += mapping_bytes(profile, i);
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        const uint32_t mapping = profile->locations.items[frame->location].mapping;
        if (frame->function != NONE)
            bytes += function_bytes(profile, frame->function);
        else if (mapping != NONE)
            bytes += mapping_bytes(profile, mapping);
    }
    for (size_t i = 0; i < profile->labels.count; i++) {
        const struct label *label = &profile->labels.items[i];
        bytes += (uint64_t)intern_size(strings, label->key) + intern_size(strings, label->text) +
                 intern_size(strings, label->unit);
    }
    for (size_t i = 0; i < profile->comments.count; i++)
        bytes += intern_size(strings, profile->comments.items[i]);
    return bytes;
}

bool limits_check_whole(const struct limits *limits, struct error *error)
{
    const uint64_t most = NAME_USE_FACTOR * limits_room(limits);
    return check_counts(limits->profile, error) &&
           (name_use(limits->profile) <= most ||
            refuse_size("has", most, " of names, counting each wherever it is used", error));
}
