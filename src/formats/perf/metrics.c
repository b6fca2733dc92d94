#include "metrics.h"

#include <inttypes.h>
#include <stdio.h>

#include "ptui/base/hash.h"
#include "ptui/base/idmap.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/profile/events.h"

/* Every sample has a value for every metric, so many events multiply the memory. */
enum { MAX_VALUES = 1 << 28, FEW_METRICS = 32 };

struct event {
    uint32_t name; /* text */
    uint32_t first_metric;
    uint64_t samples, periods, first_period;
    bool period_varies, overflows;
};

/* What one of the profile's samples has gathered. */
struct tally {
    uint64_t samples, periods;
    uint32_t event;
};

struct owner {
    int64_t pid, tid, cpu;
    uint32_t process, thread;
};

struct perf_profile {
    struct profile *profile;
    VEC(struct event) events;
    VEC(struct tally) tallies; /* by sample */
    struct idmap samples;      /* by a hash of event, labels and stack */
    struct intern owners;
    index_vec label_sets; /* by owner */
    struct owner last_owner;
    uint32_t last_label_set;
    uint64_t seed, sample_count, lost, earliest, latest;
};

struct perf_profile *perf_profile_create(struct profile *profile)
{
    struct perf_profile *builder = memory_zeroed(1, sizeof *builder);
    builder->profile = profile;
    builder->last_label_set = NONE;
    builder->seed = hash_secret_seed(builder);
    builder->earliest = UINT64_MAX;
    return builder;
}

uint32_t perf_profile_add_event(struct perf_profile *builder, const char *name)
{
    vec_push(&builder->events, (struct event){.name = profile_intern(builder->profile, name)});
    return (uint32_t)builder->events.count - 1;
}

void perf_profile_rename_event(struct perf_profile *builder, uint32_t event, const char *name)
{
    builder->events.items[event].name = profile_intern(builder->profile, name);
}

static void push_label(struct profile *profile, const char *key, uint32_t text)
{
    if (text)
        vec_push(&profile->labels, (struct label){.key = profile_intern(profile, key), .text = text});
}

static void push_number_label(struct profile *profile, const char *key, int64_t number)
{
    char digits[24];
    if (number >= 0 && snprintf(digits, sizeof digits, "%" PRId64, number) > 0)
        push_label(profile, key, profile_intern(profile, digits));
}

static uint32_t label_set_of(struct perf_profile *builder, const struct perf_profile_sample *sample)
{
    const struct owner owner = {sample->pid, sample->tid, sample->cpu, sample->process, sample->thread};
    if (builder->last_label_set != NONE && memcmp(&owner, &builder->last_owner, sizeof owner) == 0)
        return builder->last_label_set;
    const uint32_t id = intern_add(&builder->owners, &owner, sizeof owner);
    if (id == builder->label_sets.count) {
        struct profile *profile = builder->profile;
        const size_t before = profile->labels.count;
        push_label(profile, "process", owner.process);
        push_number_label(profile, "pid", owner.pid);
        push_label(profile, "thread", owner.thread);
        push_number_label(profile, "tid", owner.tid);
        push_number_label(profile, "cpu", owner.cpu);
        vec_push(&builder->label_sets, profile->labels.count > before ? profile_end_label_set(profile) : 0);
    }
    builder->last_owner = owner;
    builder->last_label_set = builder->label_sets.items[id];
    return builder->last_label_set;
}

static struct tally *tally_of(struct perf_profile *builder, const struct perf_profile_sample *sample)
{
    struct profile *profile = builder->profile;
    const uint32_t labels = label_set_of(builder, sample), fresh = profile_sample_count(profile);
    const size_t size = sample->depth * sizeof *sample->stack;
    const uint64_t seed = hash_number(builder->seed + idmap_pair(sample->event, labels));

    /* Two samples with one hash merely stay apart. */
    const uint32_t known =
        idmap_add(&builder->samples, size ? hash_bytes(sample->stack, size, seed) : seed, fresh);
    const uint32_t *starts = profile->stack_starts.items;
    if (known != fresh && builder->tallies.items[known].event == sample->event &&
        profile->label_sets.items[known] == labels && starts[known + 1] - starts[known] == sample->depth &&
        (!size || memcmp(profile->stacks.items + starts[known], sample->stack, size) == 0))
        return &builder->tallies.items[known];
    vec_reserve(&profile->stacks, sample->depth);
    if (size)
        memcpy(profile->stacks.items + profile->stacks.count, sample->stack, size);
    profile->stacks.count += sample->depth;
    profile_end_sample(profile, labels);
    vec_push(&builder->tallies, (struct tally){.event = sample->event});
    return &vec_last(&builder->tallies);
}

void perf_profile_add_sample(struct perf_profile *builder, const struct perf_profile_sample *sample)
{
    struct tally *tally = tally_of(builder, sample);
    tally->samples++;
    tally->periods += sample->period;

    struct event *event = &builder->events.items[sample->event];
    if (!event->samples++)
        event->first_period = sample->period;
    event->period_varies |= sample->period != event->first_period;
    event->periods += sample->period;
    event->overflows |= sample->period > INT64_MAX || event->periods > INT64_MAX;

    builder->sample_count++;
    if (sample->time && sample->time < builder->earliest)
        builder->earliest = sample->time;
    if (sample->time > builder->latest)
        builder->latest = sample->time;
}

uint64_t perf_profile_sample_count(const struct perf_profile *builder)
{
    return builder->sample_count;
}

void perf_profile_add_lost(struct perf_profile *builder, uint64_t count)
{
    builder->lost = count > INT64_MAX - builder->lost ? INT64_MAX : builder->lost + count;
}

static void note_lost(const struct perf_profile *builder)
{
    const double lost = (double)builder->lost;
    if (builder->lost)
        profile_add_note(builder->profile, "lost",
                         "perf lost %s sample%s (%s) while it recorded %s, so totals are too low and busy "
                         "moments count for too little. Record again with a larger buffer (perf record -m "
                         "1024) or a lower rate (-F 99).",
                         unit_grouped((int64_t)builder->lost).text, text_plural(builder->lost),
                         percent_for_people(lost / (lost + (double)builder->sample_count)).text,
                         builder->profile->name);
}

/* `uses` counts each name, since one event can be recorded twice. */
static void add_metrics(struct profile *profile, struct event *event, struct idmap *uses)
{
    const char *name = event->name ? profile_text(profile, event->name) : "event";
    const bool is_clock = event_is_clock(event_name_parse(name, strlen(name)));
    const uint32_t use = idmap_add(uses, event->name, 0) + 1, count = profile_intern(profile, "count");
    idmap_set(uses, event->name, use);
    struct buffer type = {0};
    buffer_add(&type, name);
    if (use > 1)
        buffer_format(&type, "#%u", use);
    const struct metric periods = {.type = profile_intern(profile, buffer_text(&type)),
                                   .unit = is_clock ? profile_intern(profile, "nanoseconds") : count};
    const bool is_plain = !event->name && !event->periods && use == 1;
    buffer_cut(&type, is_plain ? 0 : type.length);
    buffer_add(&type, is_plain ? "samples" : EVENT_SAMPLES_SUFFIX);
    event->first_metric = (uint32_t)profile->metrics.count;
    vec_push(&profile->metrics, (struct metric){.type = profile_intern(profile, type.bytes), .unit = count});
    if (event->periods || !event->samples)
        vec_push(&profile->metrics, periods);
    if (!event->first_metric)
        profile->default_type = vec_last(&profile->metrics).type;
    buffer_free(&type);
}

static void add_all_metrics(struct perf_profile *builder)
{
    struct profile *profile = builder->profile;
    struct idmap uses = {0};
    const struct event *last = NULL;
    if (!builder->events.count)
        perf_profile_add_event(builder, "");
    for (size_t i = 0; i < builder->events.count; i++)
        if (builder->events.items[i].samples || (!i && !builder->sample_count)) {
            add_metrics(profile, &builder->events.items[i], &uses);
            last = &builder->events.items[i];
        }
    idmap_free(&uses);
    if (last && !last->first_metric && last->periods && !last->period_varies) {
        profile->period_type = vec_last(&profile->metrics).type;
        profile->period_unit = vec_last(&profile->metrics).unit;
        profile->period = (int64_t)last->first_period;
    }
}

/* How well a mapping's file can stand for the recording. Java's launcher, for one, is in no stack. */
enum standing { STANDING_NONE, STANDING_LIBRARY, STANDING_PROGRAM };

static enum standing standing_of(const char *file)
{
    const char *name = path_base(file);
    if (*file != '/' || file[1] == '/' || text_ends(name, ".ko") || strstr(name, ".ko.") ||
        text_starts(name, "vmlinu") || text_ends(name, ".map"))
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

bool perf_profile_finish(struct perf_profile *builder, struct error *error)
{
    struct profile *profile = builder->profile;
    for (size_t i = 0; i < builder->events.count; i++)
        if (builder->events.items[i].overflows)
            return error_set(error, "is corrupt: the periods of %s add up to more than 64 bits can hold",
                             profile_text(profile, builder->events.items[i].name));
    add_all_metrics(builder);
    const size_t width = profile->metrics.count, count = width * builder->tallies.count;
    if (width > FEW_METRICS && count > MAX_VALUES)
        return error_set(error, "has too many events for so many different stacks: record fewer events");
    vec_free(&profile->values);
    profile->values.items = memory_zeroed(count, sizeof *profile->values.items);
    profile->values.count = profile->values.capacity = count;
    for (size_t sample = 0; sample < builder->tallies.count; sample++) {
        const struct tally *tally = &builder->tallies.items[sample];
        int64_t *values =
            profile->values.items + sample * width + builder->events.items[tally->event].first_metric;
        values[0] = (int64_t)tally->samples;
        if (tally->periods)
            values[1] = (int64_t)tally->periods;
    }
    if (builder->latest > builder->earliest && builder->latest - builder->earliest <= INT64_MAX)
        profile->duration_nanos = (int64_t)(builder->latest - builder->earliest);
    note_lost(builder);
    put_program_first(profile);
    return true;
}

void perf_profile_free(struct perf_profile *builder)
{
    if (!builder)
        return;
    vec_free(&builder->events);
    vec_free(&builder->tallies);
    vec_free(&builder->label_sets);
    idmap_free(&builder->samples);
    intern_free(&builder->owners);
    free(builder);
}
