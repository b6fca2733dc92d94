/* Turning the sums of each event into metrics. */
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/events.h"
#include "switches.h"
#include "wall.h"

/* Every sample has a value for every metric, so many events multiply the memory. */
enum { MAX_VALUES = 1 << 28, FEW_METRICS = 32 };

static void note_lost(const struct perf_profile *perf)
{
    const double lost = (double)perf->lost;
    if (perf->lost)
        profile_add_note(
            perf->profile, "lost",
            "%s lost %s sample%s (%s) while it recorded %s, so totals are too low and busy "
            "moments count for too little. Record again with %s.",
            perf->is_live ? "ptui" : "perf", unit_grouped((int64_t)perf->lost).text, text_plural(perf->lost),
            percent_for_people(lost / (lost + (double)perf->sample_count)).text, perf->profile->name,
            perf->is_live ? "a core to spare, or with more memory to lock (ulimit -l)"
                          : "a larger buffer (perf record -m 1024) or a lower rate (-F 99)");
}

static struct event_name name_of(const struct profile *profile, const struct event *event)
{
    const char *name = profile_text(profile, event->name);
    return event_name_parse(name, strlen(name));
}

static void add_part(struct event *sum, const struct event *part)
{
    if (!sum->samples)
        sum->first_period = part->first_period;
    sum->period_varies |= part->period_varies || (part->samples && part->first_period != sum->first_period);
    sum->lacks_times |= part->lacks_times;
    sum->samples += part->samples;
    sum->periods += part->periods;
    sum->overflows |= part->overflows || sum->periods > INT64_MAX;
}

/* Adds an event for each that several types of core counted. An event's second use goes with the others'. */
static void add_sums_of_cores(struct perf_profile *perf)
{
    const size_t count = perf->events.count;
    struct idmap uses = {0}, firsts = {0};
    struct buffer common = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = perf->events.items[i].name;
        const char *name = profile_text(perf->profile, own);
        const size_t type_length = event_split_core_type(name, &common);
        if (!type_length)
            continue;
        const uint32_t use = idmap_add(&uses, own, 0) + 1;
        idmap_set(&uses, own, use);
        perf->events.items[i].core_type = intern_add(&perf->profile->strings, name, type_length);
        const uint32_t first =
            idmap_add(&firsts, idmap_pair(profile_intern(perf->profile, common.bytes), use), i);
        if (first == i)
            continue;
        if (!perf->events.items[first].sum) {
            const uint32_t sum =
                perf_profile_add_event(perf, common.bytes, perf->events.items[first].frequency);
            perf->events.items[first].sum = sum;
            add_part(&perf->events.items[sum], &perf->events.items[first]);
        }
        struct event *part = &perf->events.items[i];
        part->sum = perf->events.items[first].sum;
        add_part(&perf->events.items[part->sum], part);
    }
    idmap_free(&uses);
    idmap_free(&firsts);
    buffer_free(&common);
}

/* Returns NULL for a sample that was made from switch records. */
static const struct event *event_of(const struct perf_profile *perf, uint32_t sample)
{
    const uint32_t group = builder_group(perf->builder, sample);
    return group < perf->events.count ? &perf->events.items[group] : NULL;
}

/* Not as samples are added, since the names of events may come after them. */
static void label_core_types(struct perf_profile *perf)
{
    struct profile *profile = perf->profile;
    struct idmap labelled = {0};
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const struct event *event = event_of(perf, sample);
        if (!event || !event->sum)
            continue;
        const uint32_t set = profile->label_sets.items[sample];
        const uint64_t key = idmap_pair(set, event->core_type);
        if (idmap_get(&labelled, key) == NONE) {
            for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1];
                 at++)
                builder_push_label(perf->builder, profile->labels.items[at]);
            builder_push_text_label(perf->builder, "core_type", event->core_type);
            idmap_set(&labelled, key, builder_end_labels(perf->builder));
        }
        profile->label_sets.items[sample] = idmap_get(&labelled, key);
    }
    idmap_free(&labelled);
}

/* Of other events, perf gives only the name. */
static void add_metric(struct profile *profile, const char *type, const char *unit, bool is_clock)
{
    if (is_clock)
        profile_add_known_metric(profile, type, unit, MEANS_CPU);
    else
        profile_add_metric(profile, type, unit);
}

/* `uses` counts each name, since one event can be recorded twice. */
static void add_metrics(struct profile *profile, struct event *event, struct idmap *uses)
{
    const char *name = event->name ? profile_text(profile, event->name) : "event";
    const bool is_clock = event_is_clock(name_of(profile, event));
    const bool is_time = is_clock || event_is_off_cpu(name_of(profile, event));
    const uint32_t use = idmap_add(uses, event->name, 0) + 1;
    idmap_set(uses, event->name, use);
    struct buffer type = {0};
    buffer_add(&type, name);
    if (use > 1)
        buffer_format(&type, "#%u", use);
    const size_t name_length = type.length;
    const bool is_plain = !event->name && !event->periods && use == 1;
    buffer_add(&type, EVENT_SAMPLES_SUFFIX);
    event->first_metric = (uint32_t)profile->metrics.count;
    add_metric(profile, is_plain ? "samples" : type.bytes, "count", is_clock);
    vec_last(&profile->metrics).counts_entries = profile->times.count && !event->lacks_times;
    buffer_cut(&type, name_length);
    if (event->periods || !event->samples)
        add_metric(profile, type.bytes, is_time ? "nanoseconds" : "count", is_clock);
    if (!event->first_metric)
        profile->default_type = vec_last(&profile->metrics).type;
    buffer_free(&type);
}

static void state_period(struct profile *profile, const struct event *only)
{
    if (!only->periods || only->period_varies || event_is_off_cpu(name_of(profile, only)))
        return;
    const struct metric *metric = &profile->metrics.items[only->first_metric + PERIODS];
    profile->period_type = metric->type;
    profile->period_unit = metric->unit;
    profile->period = (int64_t)only->first_period;
}

/* A sum takes the place of its first part, and the parts come last, so that the metrics have the numbers
 * that they have on any other processor. */
static void add_all_metrics(struct perf_profile *perf)
{
    struct profile *profile = perf->profile;
    struct idmap uses = {0};
    const struct event *last = NULL;
    if (!perf->events.count)
        perf_profile_add_event(perf, "", 0);
    for (size_t i = 0; i < perf->events.count; i++) {
        struct event *event = &perf->events.items[perf->events.items[i].sum ? perf->events.items[i].sum : i];
        if (event->first_metric == NONE && (event->samples || (!i && !perf->sample_count))) {
            add_metrics(profile, event, &uses);
            last = event;
        }
    }
    if (last && !last->first_metric)
        state_period(profile, last);
    for (size_t i = 0; i < perf->events.count; i++)
        if (perf->events.items[i].sum && perf->events.items[i].samples)
            add_metrics(profile, &perf->events.items[i], &uses);
    idmap_free(&uses);
}

static void set_values(int64_t *row, const struct event *event, const int64_t *values)
{
    row[event->first_metric + SAMPLES] = values[SAMPLES];
    if (values[PERIODS])
        row[event->first_metric + PERIODS] = values[PERIODS];
}

/* How well a mapping's file can stand for the recording. Java's launcher, for one, is in no stack. */
enum standing { STANDING_NONE, STANDING_LIBRARY, STANDING_PROGRAM };

static enum standing standing_of(const char *file)
{
    const char *name = path_base(file);
    if (*file != '/' || file[1] == '/' || text_ends(name, ".ko") || strstr(name, ".ko.") ||
        text_starts(name, "vmlinu") || text_ends(name, ".map") || text_ends(name, ".dump") ||
        text_starts(name, "jitted-"))
        return STANDING_NONE;
    return text_ends(name, ".so") || strstr(name, ".so.") ? STANDING_LIBRARY : STANDING_PROGRAM;
}

/* Goes by the first event. Returns a library if no program was sampled, and NONE if neither was. */
static uint32_t find_busiest_program(const struct profile *profile)
{
    uint64_t *samples = memory_zeroed(profile->mappings.count, sizeof *samples);
    uint32_t *last_sample = memory_indexes(profile->mappings.count), best = NONE;
    for (uint32_t sample = 0, at = 0; sample < profile_sample_count(profile); sample++)
        for (; at < profile->stack_starts.items[sample + 1]; at++) {
            const uint32_t mapping = profile->locations.items[profile->stacks.items[at]].mapping;
            if (mapping == NONE || last_sample[mapping] == sample)
                continue;
            last_sample[mapping] = sample;
            samples[mapping] += (uint64_t)profile_value(profile, sample, 0);
        }
    enum standing best_standing = STANDING_NONE;
    for (uint32_t i = 0; i < profile->mappings.count; i++) {
        const enum standing standing = standing_of(profile_text(profile, profile->mappings.items[i].file));
        if (standing > best_standing ||
            (standing == best_standing && best != NONE && samples[i] > samples[best])) {
            best = i;
            best_standing = standing;
        }
    }
    free(samples);
    free(last_sample);
    return best;
}

/* Reports are titled by the first mapping. */
static void put_program_first(struct profile *profile)
{
    const uint32_t program = find_busiest_program(profile);
    if (program == NONE || !program)
        return;
    SWAP(struct mapping, profile->mappings.items[0], profile->mappings.items[program]);
    for (size_t i = 0; i < profile->locations.count; i++) {
        uint32_t *mapping = &profile->locations.items[i].mapping;
        if (!*mapping || *mapping == program)
            *mapping = *mapping ? 0 : program;
    }
}

/* Among samples with times, one without is known only to be from within the recording. */
static void spread_untimed(struct perf_profile *perf)
{
    struct times *times = &perf->profile->times;
    const struct time_interval whole = {times->first, times->last + 1};
    for (uint32_t sample = 0; times->count && sample < perf->untimed.count; sample++)
        if (perf->untimed.items[sample])
            times_add_spread(times, 0, sample, whole, perf->untimed.items[sample]);
}

bool perf_profile_finish(struct perf_profile *perf, struct error *error)
{
    struct profile *profile = perf->profile;
    switches_finish(perf);
    spread_untimed(perf);
    add_sums_of_cores(perf);
    for (size_t i = 0; i < perf->events.count; i++)
        if (perf->events.items[i].overflows)
            return error_set(error, "is corrupt: the periods of %s add up to more than 64 bits can hold",
                             profile_text(profile, perf->events.items[i].name));
    add_all_metrics(perf);
    const struct wall_plan plan = wall_add_metrics(perf);
    const size_t width = profile->metrics.count, count = width * profile_sample_count(profile);
    if (width > FEW_METRICS && count > MAX_VALUES)
        return error_set(error, "has too many events for so many different stacks: record fewer events");
    int64_t *sums = profile_reset_values(profile);
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const int64_t *sum = sums + (size_t)sample * VALUE_COUNT;
        const struct event *event = event_of(perf, sample);
        if (!event)
            continue;
        set_values(profile->values.items + sample * width, event, sum);
        if (event->sum)
            set_values(profile->values.items + sample * width, &perf->events.items[event->sum], sum);
    }
    const bool fits = wall_set_values(perf, &plan, sums);
    free(sums);
    if (!fits)
        return error_set(error, "is corrupt: its threads' times add up to more than 64 bits can hold");
    label_core_types(perf);
    if (perf->latest > perf->earliest && perf->latest - perf->earliest <= INT64_MAX)
        profile->duration_nanos = (int64_t)(perf->latest - perf->earliest);
    note_lost(perf);
    wall_describe(perf, &plan);
    put_program_first(profile);
    return true;
}
