/* Replays a recording: its records are put in order, and each sample is read against the processes of its
 * time. */
#include "data.h"

#include "formats/perf/metrics.h"
#include "order.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/profile/events.h"
#include "ptui/symbols/prefetch.h"
#include "records.h"
#include "stacks.h"
#include "unwind.h"

enum { MAGIC_SIZE = 8, MISC_LOST_TO_FILTER = 1 << 15 };

struct reader {
    struct profile *profile;
    const struct limits *limits;
    struct perf_header header;
    struct perf_order order;
    struct perf_processes processes;
    struct perf_stacks stacks;
    struct perf_profile *perf;
    struct prefetcher *prefetcher;
    size_t events_added;    /* to `perf` */
    struct intern counters; /* by id and thread */
    VEC(uint64_t) readings; /* the latest of each counter */
    uint64_t first_time, lost_records, lost_samples, unowned_samples, throttles;
};

bool perf_data_probe(struct source_head *head)
{
    return !head->was_utf16 && head->size >= MAGIC_SIZE &&
           (memcmp(head->bytes, "PERFILE2", MAGIC_SIZE) == 0 ||
            memcmp(head->bytes, "2ELIFREP", MAGIC_SIZE) == 0 ||
            memcmp(head->bytes, "PERFFILE", MAGIC_SIZE) == 0);
}

static void add_new_events(struct reader *reader)
{
    for (; reader->events_added < reader->header.events.list.count; reader->events_added++)
        perf_profile_add_event(reader->perf, "");
}

static int64_t known_number(uint32_t number)
{
    return number == NONE ? PERF_UNKNOWN : (int64_t)number;
}

/* Returns how far a counter has gone since it was last read. An inherited one counts for each thread. */
static uint64_t advance_counter(struct reader *reader, const struct perf_sample_record *sample, uint64_t id,
                                uint64_t value)
{
    const uint64_t key[] = {id, sample->attr->inherit ? sample->tid : 0};
    const uint32_t counter = intern_add(&reader->counters, key, sizeof key);
    if (counter == reader->readings.count)
        vec_push(&reader->readings, 0);
    const uint64_t before = reader->readings.items[counter];
    reader->readings.items[counter] = value;
    return value >= before ? value - before : value;
}

static bool refuse_short(const char *what, struct error *error)
{
    return error_set(
        error, "is a damaged perf recording (%s is too short for its fields): copy or record it again", what);
}

static bool records_callers(const struct perf_sample_record *sample)
{
    return sample->attr->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER) ||
           sample->chain.left || sample->attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
}

static void settle_off_cpu(struct reader *reader, uint32_t event, struct perf_sample_record *sample)
{
    struct perf_events *events = &reader->header.events;
    if (text_starts(events->list.items[event].name, "bpf-output")) /* as it is until its name comes */
        perf_events_rename(events, event, EVENT_OFF_CPU);
    /* Some versions of perf swap the two in the record of a single long wait. */
    if (!perf_space_of(&reader->processes, sample->mode, sample->pid) &&
        perf_space_of(&reader->processes, sample->mode, sample->tid))
        SWAP(uint32_t, sample->pid, sample->tid);
}

static bool replay_sample(struct reader *reader, struct perf_record record, struct error *error)
{
    const struct perf_events *events = &reader->header.events;
    const uint32_t event = perf_event_of(events, &record);
    if (event == NONE) {
        reader->unowned_samples++;
        return true;
    }
    struct perf_source *source = &events->list.items[event];
    struct perf_sample_record sample;
    if (!perf_sample_parse(&source->attr, record, &sample))
        return refuse_short("a sample", error);
    if (sample.is_off_cpu)
        settle_off_cpu(reader, event, &sample);
    else if (source->attr.sample_type & PERF_SAMPLE_RAW && text_starts(source->name, EVENT_OFF_CPU))
        return refuse_short("a record of off-CPU time", error);
    source->has_samples = true;
    source->has_callers |= records_callers(&sample);
    if (!perf_stacks_trace(&reader->stacks, &sample, error))
        return false;
    prefetcher_follow(reader->prefetcher, reader->profile);
    if (!reader->first_time && sample.time < PERF_NO_REAL_TIME)
        reader->first_time = sample.time;
    struct perf_profile_sample entry = {
        .event = event,
        .period = sample.period,
        .stack = {reader->stacks.stack.items, reader->stacks.stack.count},
        .process = perf_thread_name(&reader->processes, sample.pid),
        .thread = perf_thread_name(&reader->processes, sample.tid),
        .pid = known_number(sample.pid),
        .tid = known_number(sample.tid),
        .cpu = known_number(sample.cpu),
        .time = sample.time,
    };
    if (!sample.counters.left || !(sample.attr->read_format & PERF_FORMAT_ID)) {
        perf_profile_add_sample(reader->perf, &entry);
        return true;
    }
    /* In leader sampling, one sample stands for each event of the group that has counted since the last. */
    for (uint64_t id = 0, value = 0; perf_sample_next_counter(&sample, &id, &value);) {
        entry.event = events->list.count == 1 ? 0 : idmap_get(&events->by_id, id);
        entry.period = advance_counter(reader, &sample, id, value);
        if (entry.event != NONE && entry.period)
            perf_profile_add_sample(reader->perf, &entry);
    }
    return true;
}

static bool replay(struct reader *reader, struct perf_record record, struct error *error)
{
    if (record.type == PERF_RECORD_SAMPLE)
        return replay_sample(reader, record, error);
    if (!perf_processes_follow(&reader->processes, record))
        return refuse_short("a record of a process", error);
    const struct usage usage = {.held = reader->processes.pool.held};
    return limits_check(reader->limits, usage, error);
}

static bool end_round(struct reader *reader, bool is_last, struct error *error)
{
    perf_order_end_round(&reader->order, is_last);
    for (struct perf_record record; perf_order_next(&reader->order, &record);)
        if (!replay(reader, record, error))
            return false;
    return true;
}

static bool replay_in_order(struct reader *reader, struct perf_record record, struct error *error)
{
    const uint64_t time = perf_time_of(&reader->header.events, &record);
    if (!time)
        return replay(reader, record, error);
    perf_order_add(&reader->order, &record, time);
    return !perf_order_is_full(&reader->order) || end_round(reader, false, error);
}

/* Stops at a count that is still safe to add to the others. */
static void count_lost(uint64_t *count, uint64_t more)
{
    const uint64_t most = INT64_MAX / 2;
    *count = more > most - *count ? most : *count + more;
}

static bool take_record(struct reader *reader, struct perf_record record, struct error *error)
{
    switch (record.type) {
    case PERF_RECORD_SAMPLE:
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
        return replay_in_order(reader, record, error);
    case PERF_RECORD_LOST:
        cursor_u64(&record.body);
        count_lost(&reader->lost_records, cursor_u64(&record.body));
        return true;
    case PERF_RECORD_LOST_SAMPLES:
        count_lost(&reader->lost_samples, record.misc & MISC_LOST_TO_FILTER ? 0 : cursor_u64(&record.body));
        return true;
    case PERF_RECORD_THROTTLE:
        reader->throttles++;
        return true;
    case RECORD_FINISHED_ROUND:
        return end_round(reader, false, error);
    default:
        if (!perf_header_take(&reader->header, record, error))
            return false;
        add_new_events(reader);
        return true;
    }
}

static void note_damage(const struct reader *reader, bool is_cut)
{
    struct profile *profile = reader->profile;
    const struct perf_header *header = &reader->header;
    if (!header->is_pipe_form && header->data_end == UINT64_MAX)
        profile_add_note(
            profile, "format",
            "%s is unfinished: perf was killed, or is still recording. The samples so far are shown, and "
            "the last ones may be missing. Stop perf with Ctrl-C, and let it finish writing.",
            profile->name);
    else if (is_cut)
        profile_add_note(profile, "format",
                         "%s is cut short. The samples before the cut are shown, so totals are too low. Copy "
                         "or record it again.",
                         profile->name);
    else if (header->lacks_features)
        profile_add_note(profile, "format",
                         "%s is cut short after its samples, so build ids and the names of events may be "
                         "missing. Copy it again.",
                         profile->name);
    if (reader->unowned_samples)
        profile_add_note(profile, "format",
                         "%s has samples of an event that it does not describe. They are left out.",
                         profile->name);
}

static void note_throttling(const struct reader *reader)
{
    if (reader->throttles)
        profile_add_note(
            reader->profile, "throttled",
            "The kernel throttled perf %s time%s while it recorded %s, as samples came faster than "
            "kernel.perf_event_max_sample_rate allows. Each time it took none until its next tick, at most "
            "10ms "
            "later, so totals are too low and bursts count for too little. If that adds up to much, record "
            "again "
            "at a lower rate (-F 999) or with a longer period (-c).",
            unit_grouped((int64_t)reader->throttles).text, text_plural(reader->throttles),
            reader->profile->name);
}

/* It stays unstated where only some events have callers. */
static enum stack_depth stack_depth_of(const struct perf_events *events)
{
    bool any_with = false, any_without = false;
    for (size_t i = 0; i < events->list.count; i++) {
        any_with |= events->list.items[i].has_callers;
        any_without |= events->list.items[i].has_samples && !events->list.items[i].has_callers;
    }
    return any_with == any_without ? STACKS_UNSTATED : any_with ? STACKS_WITH_CALLERS : STACKS_LEAF_ONLY;
}

static bool finish(struct reader *reader, struct error *error)
{
    struct profile *profile = reader->profile;
    const struct perf_header *header = &reader->header;
    if (!header->events.list.count)
        return error_set(
            error, "is a perf recording that ends before it names an event: see what perf record printed");
    perf_events_add_core_types(&reader->header.events);
    for (uint32_t i = 0; i < header->events.list.count; i++)
        perf_profile_rename_event(reader->perf, i, header->events.list.items[i].name);
    perf_processes_add_build_ids(&reader->processes);
    profile->is_from_elsewhere = header->is_from_elsewhere;
    profile->stack_depth = stack_depth_of(&header->events);
    perf_stacks_finish(&reader->stacks);
    /* Since 6.1, perf reports what overflowed the buffer in both ways. */
    perf_profile_add_lost(reader->perf, reader->lost_records > reader->lost_samples ? reader->lost_records
                                                                                    : reader->lost_samples);
    note_throttling(reader);
    if (header->command.length)
        profile_add_comment(profile, header->command.bytes);
    const uint64_t start = header->wall_time + (reader->first_time - header->clock_time);
    if (header->wall_time && reader->first_time && start <= INT64_MAX)
        profile->time_nanos = (int64_t)start;
    return perf_profile_finish(reader->perf, error);
}

static bool read_recording(struct reader *reader, struct stream *stream, struct error *error)
{
    if (!perf_header_read(&reader->header, stream, error))
        return false;
    add_new_events(reader);
    struct perf_records records = {.stream = stream, .end = reader->header.data_end};
    struct perf_record record;
    enum perf_next next;
    do
        next = perf_records_next(&records, &record, error);
    while (next == PERF_NEXT_RECORD && take_record(reader, record, error));
    perf_records_free(&records);
    if (next == PERF_NEXT_RECORD || next == PERF_NEXT_FAILED)
        return false;
    perf_header_read_features(&reader->header, stream);
    /* Whatever feeds a pipe must not find it closed, and gzip's checksum comes last. */
    if (!stream->source.read_at)
        stream_discard(stream, UINT64_MAX);
    note_damage(reader, next == PERF_NEXT_CUT);
    return end_round(reader, true, error) && finish(reader, error);
}

bool perf_data_read(const struct read_context *context)
{
    struct stream *stream = context->stream;
    struct profile *profile = context->builder->profile;
    const struct read_options *options = context->options;
    struct reader reader = {
        .profile = profile, .limits = &stream->limits, .perf = perf_profile_create(context->builder)};
    reader.processes = (struct perf_processes){.profile = profile, .header = &reader.header};
    reader.stacks.builder = context->builder;
    reader.stacks.processes = &reader.processes;
    reader.stacks.unwind = perf_unwind_create(&reader.processes, &options->binaries, options->task);
    reader.stacks.jit = perf_jit_create(context->builder, &reader.processes, &options->binaries);
    reader.prefetcher = prefetcher_start(options->naming, options->task);
    const bool ok = read_recording(&reader, stream, context->error);
    prefetcher_finish(reader.prefetcher);
    perf_profile_free(reader.perf);
    perf_stacks_free(&reader.stacks);
    perf_processes_free(&reader.processes);
    perf_order_free(&reader.order);
    perf_header_free(&reader.header);
    intern_free(&reader.counters);
    vec_free(&reader.readings);
    return ok;
}
