#include "events.h"

#include <ctype.h>
#include <inttypes.h>

#include "metrics.h"
#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"
#include "stacks.h"

enum { USUAL_CPU_INTERVAL = 10000000, USUAL_WALL_INTERVAL = 50000000 };

enum use { USE_NONE, USE_SAMPLE, USE_SETTING, USE_MARK, USE_LOST_SAMPLES, USE_LOST_BYTES };

static const struct kind {
    const char *names;
    enum use use;
    enum jfr_source source;
    const char *mark;
} kinds[] = {
    {"jdk.ExecutionSample", USE_SAMPLE, SOURCE_JAVA},
    {"jdk.CPUTimeSample", USE_SAMPLE, SOURCE_CPU_TIME},
    {"profiler.WallClockSample", USE_SAMPLE, SOURCE_WALL},
    {"jdk.NativeMethodSample", USE_SAMPLE, SOURCE_NATIVE},
    {"jdk.ObjectAllocationSample", USE_SAMPLE, SOURCE_ALLOCATION},
    {"jdk.ObjectAllocationInNewTLAB", USE_SAMPLE, SOURCE_NEW_TLAB},
    {"jdk.ObjectAllocationOutsideTLAB", USE_SAMPLE, SOURCE_OUTSIDE_TLAB},
    {"profiler.LiveObject", USE_SAMPLE, SOURCE_LIVE},
    {"profiler.Malloc", USE_SAMPLE, SOURCE_MALLOC},
    {"jdk.JavaMonitorEnter profiler.NativeLock", USE_SAMPLE, SOURCE_LOCK},
    {"jdk.ThreadPark", USE_SAMPLE, SOURCE_PARK},
    {"jdk.JavaMonitorWait", USE_SAMPLE, SOURCE_WAIT},
    {"jdk.ThreadSleep", USE_SAMPLE, SOURCE_SLEEP},
    {"jdk.SocketRead jdk.SocketWrite", USE_SAMPLE, SOURCE_SOCKET},
    {"jdk.FileRead jdk.FileWrite jdk.FileForce", USE_SAMPLE, SOURCE_FILE},
    {"jdk.ActiveSetting", USE_SETTING},
    {"jdk.GarbageCollection", USE_MARK, .mark = "GC"},
    {"jdk.GCPhasePause", USE_MARK, .mark = "GC pause"},
    {"jdk.CPUTimeSamplesLost", USE_LOST_SAMPLES},
    {"jdk.DataLoss", USE_LOST_BYTES},
    {NULL},
};

/* What decides an event's sample. It has no padding. */
struct key {
    uint64_t thread;
    uint32_t type, trace, state, class; /* the last two are texts */
};

struct reading {
    struct jfr_recording *recording;
    struct jfr_chunk *chunk;
    const struct kind **kind_of; /* by type */
    struct jfr_stacks stacks;
    struct intern keys;
    index_vec sample_of; /* by key */
    struct idmap states;
    struct buffer text;
};

static void take_setting(struct reading *reading, const struct jfr_record *event)
{
    struct jfr_recording *recording = reading->recording;
    struct buffer name = {0};
    jfr_text(reading->chunk, event->values[ROLE_NAME], &name);
    const char *value = jfr_text(reading->chunk, event->values[ROLE_OTHER_NAME], &reading->text);
    int64_t number = 0;
    const bool is_length = text_to_integer(value, &number) && number >= 0 && number <= INT64_C(1) << 40;
    if (text_equal(buffer_text(&name), "event")) {
        recording->is_async = true;
        recording->is_of_wall = text_equal(value, "wall");
        recording->is_of_cpu = !*value || text_is_one_of(value, "cpu itimer ctimer cpu-clock");
    } else if (is_length && text_equal(buffer_text(&name), "interval")) {
        recording->interval = number;
    } else if (is_length && text_equal(buffer_text(&name), "wall")) {
        recording->has_wall_too = true;
        recording->wall_interval = number;
    }
    buffer_free(&name);
}

/* Go's words for the same states are known elsewhere. */
static uint32_t state_of(struct reading *reading, struct jfr_value value)
{
    if (!value.field || !value.field->is_constant)
        return 0;
    const uint32_t known = idmap_get(&reading->states, jfr_number(value));
    if (known != NONE)
        return known;
    jfr_text(reading->chunk, value, &reading->text);
    for (size_t i = 0; i < reading->text.length; i++)
        reading->text.bytes[i] = (char)tolower((unsigned char)reading->text.bytes[i]);
    const char *state = buffer_text(&reading->text);
    state += text_starts(state, "state_") ? strlen("state_") : 0;
    state = text_equal(state, "runnable")   ? THREAD_RUNNING
            : text_equal(state, "sleeping") ? THREAD_WAITING
            : text_equal(state, "default")  ? ""
                                            : state;
    return idmap_add(&reading->states, jfr_number(value),
                     profile_intern(reading->stacks.builder->profile, state));
}

/* async-profiler writes all its samples as the JDK's. Beside a CPU clock's, those of wall time have a state.
 */
static enum jfr_source source_of(const struct jfr_recording *recording, enum jfr_source source,
                                 uint32_t state)
{
    if (source != SOURCE_JAVA || !recording->is_async)
        return source;
    if (recording->is_of_wall || (recording->has_wall_too && state))
        return SOURCE_WALL;
    return recording->is_of_cpu ? SOURCE_CPU : SOURCE_EVENT;
}

static uint32_t labels_of(struct reading *reading, const struct jfr_record *event, struct key key,
                          enum jfr_source source)
{
    struct builder *builder = reading->stacks.builder;
    struct profile *profile = builder->profile;
    const struct jfr_record thread = jfr_open(reading->chunk, event->values[ROLE_THREAD]);
    if (!*jfr_text(reading->chunk, thread.values[ROLE_NAME], &reading->text))
        jfr_text(reading->chunk, thread.values[ROLE_OTHER_NAME], &reading->text);
    builder_push_text_label(builder, "thread", profile_intern(profile, buffer_text(&reading->text)));
    buffer_cut(&reading->text, 0);
    if (jfr_number(thread.values[ROLE_ID]))
        buffer_format(&reading->text, "%" PRIu64, jfr_number(thread.values[ROLE_ID]));
    builder_push_text_label(builder, "tid", profile_intern(profile, buffer_text(&reading->text)));
    builder_push_text_label(builder, THREAD_STATE_KEY,
                            source >= SOURCE_LOCK ? profile_intern(profile, THREAD_BLOCKED) : key.state);
    if (source >= SOURCE_LOCK)
        builder_push_text_label(
            builder, WAIT_EVENT_KEY,
            profile_intern(profile, strchr(reading->chunk->types.items[key.type].name, '.') + 1));
    builder_push_text_label(builder, "class", key.class);
    return builder_end_labels(builder);
}

static uint32_t sample_of(struct reading *reading, const struct jfr_record *event, struct key key,
                          enum jfr_source source)
{
    const uint32_t index = intern_add(&reading->keys, &key, sizeof key);
    if (index == reading->sample_of.count) {
        const int64_t zeros[JFR_VALUES] = {0};
        const struct builder_sample sample = {jfr_stacks_get(&reading->stacks, key.trace), zeros, JFR_VALUES,
                                              labels_of(reading, event, key, source), source};
        vec_push(&reading->sample_of, builder_sum_sample(reading->stacks.builder, &sample));
    }
    return reading->sample_of.items[index];
}

static int64_t time_of(const struct jfr_chunk *chunk, const struct jfr_record *event)
{
    const double since =
        (double)(int64_t)(jfr_number(event->values[ROLE_START]) - (uint64_t)chunk->start_ticks) *
        chunk->nanos_per_tick;
    return chunk->start_nanos + (since > -0x1p60 && since < 0x1p60 ? (int64_t)since : 0);
}

static int64_t at_most(uint64_t value, unsigned bits)
{
    return value >> bits ? 0 : (int64_t)value;
}

static int64_t amount_of(const struct reading *reading, const struct jfr_record *event,
                         enum jfr_source source, int64_t count)
{
    const struct jfr_recording *recording = reading->recording;
    const int64_t wall = recording->wall_interval ? recording->wall_interval
                         : recording->is_of_wall  ? recording->interval
                                                  : 0;
    if (source == SOURCE_CPU)
        return recording->interval ? recording->interval : USUAL_CPU_INTERVAL;
    if (source == SOURCE_WALL)
        return count * (wall ? wall : USUAL_WALL_INTERVAL);
    if (source == SOURCE_CPU_TIME || source >= SOURCE_LOCK)
        return jfr_nanos(reading->chunk,
                         event->values[source == SOURCE_CPU_TIME ? ROLE_AMOUNT : ROLE_DURATION]);
    return at_most(jfr_number(event->values[event->values[ROLE_AMOUNT].field ? ROLE_AMOUNT : ROLE_SIZE]), 62);
}

static void take_sample(struct reading *reading, uint32_t type, const struct jfr_record *event)
{
    struct profile *profile = reading->stacks.builder->profile;
    const struct key key = {jfr_number(event->values[ROLE_THREAD]), type,
                            jfr_stacks_find(&reading->stacks, event->values[ROLE_STACK]),
                            state_of(reading, event->values[ROLE_STATE]),
                            jfr_stacks_class(&reading->stacks, event->values[ROLE_CLASS])};
    const enum jfr_source source = source_of(reading->recording, reading->kind_of[type]->source, key.state);
    const uint32_t sample = sample_of(reading, event, key, source);
    const bool is_batch = reading->kind_of[type]->source == SOURCE_WALL;
    const int64_t count = is_batch ? at_most(jfr_number(event->values[ROLE_AMOUNT]), 20) : 1;
    const int64_t amount = amount_of(reading, event, source, count), time = time_of(reading->chunk, event);
    int64_t *values = &profile->values.items[(size_t)sample * JFR_VALUES];
    values[JFR_COUNT] += count;
    reading->recording->overflows |= __builtin_add_overflow(values[JFR_AMOUNT], amount, &values[JFR_AMOUNT]);
    if (source >= SOURCE_LOCK || source == SOURCE_WALL)
        times_add_lasting(&profile->times, 0, sample, (struct time_interval){time, time + amount});
    else
        times_add_instant(&profile->times, 0, sample, time, (uint64_t)amount);
}

static void take_event(struct reading *reading, uint32_t type, const struct jfr_record *event)
{
    const struct kind *kind = reading->kind_of[type];
    struct profile *profile = reading->stacks.builder->profile;
    if (kind->use == USE_SETTING) {
        take_setting(reading, event);
    } else if (kind->use == USE_SAMPLE) {
        take_sample(reading, type, event);
    } else if (kind->use == USE_MARK) {
        const int64_t start = time_of(reading->chunk, event);
        vec_push(&profile->times.marks,
                 (struct time_mark){{start, start + jfr_nanos(reading->chunk, event->values[ROLE_DURATION])},
                                    profile_intern(profile, kind->mark)});
    } else {
        *(kind->use == USE_LOST_SAMPLES ? &reading->recording->lost_samples
                                        : &reading->recording->lost_bytes) +=
            (uint64_t)at_most(jfr_number(event->values[ROLE_AMOUNT]), 32);
    }
}

static void take_events(struct reading *reading, bool are_settings)
{
    struct jfr_chunk *chunk = reading->chunk;
    struct cursor events = jfr_events(chunk), body;
    for (uint64_t id = 0; jfr_next_event(chunk, &events, &id, &body);) {
        const uint32_t type = id > JFR_CHECKPOINT ? idmap_get(&chunk->type_of_id, id) : NONE;
        if (type == NONE || !reading->kind_of[type]->use ||
            (reading->kind_of[type]->use == USE_SETTING) != are_settings)
            continue;
        struct jfr_record event = {0};
        jfr_split(chunk, type, &body, &event);
        if (!chunk->is_damaged)
            take_event(reading, type, &event);
    }
}

void jfr_add_events(struct jfr_recording *recording, struct jfr_chunk *chunk)
{
    struct reading reading = {
        recording,
        chunk,
        (const struct kind **)memory_zeroed(chunk->types.count, sizeof(const struct kind *)),
        {chunk, recording->builder}};
    for (size_t type = 0; type < chunk->types.count; type++) {
        const struct kind *kind = kinds;
        while (kind->names && !text_is_one_of(chunk->types.items[type].name, kind->names))
            kind++;
        reading.kind_of[type] = kind;
    }
    take_events(&reading, true);
    take_events(&reading, false);
    free((void *)reading.kind_of);
    jfr_stacks_free(&reading.stacks);
    intern_free(&reading.keys);
    vec_free(&reading.sample_of);
    idmap_free(&reading.states);
    buffer_free(&reading.text);
}
