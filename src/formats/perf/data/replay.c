#include "replay.h"

#include "formats/perf/metrics.h"
#include "order.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/profile/events.h"
#include "ptui/symbols/prefetch.h"
#include "records.h"
#include "stacks.h"
#include "threads.h"

enum { MISC_LOST_TO_FILTER = 1 << 15 };

struct perf_replay {
    struct profile *profile;
    const struct limits *limits;
    struct perf_header *header;
    struct perf_order order;
    struct perf_processes processes;
    struct perf_stacks stacks;
    struct perf_profile *perf;
    struct prefetcher *prefetcher;
    size_t events_added;    /* to `perf` */
    struct intern counters; /* by id and thread */
    VEC(uint64_t) readings; /* the latest of each counter */
    uint64_t first_time, lost_records, lost_samples, unowned_samples, throttles;
    bool has_cpu_switches;
};

struct perf_replay *perf_replay_create(struct builder *builder, struct perf_header *header,
                                       const struct read_options *options, const struct limits *limits)
{
    struct perf_replay *replay = memory_zeroed(1, sizeof *replay);
    *replay = (struct perf_replay){builder->profile, limits, header, .perf = perf_profile_create(builder)};
    replay->processes = (struct perf_processes){.profile = builder->profile, .header = header};
    replay->stacks.builder = builder;
    replay->stacks.processes = &replay->processes;
    replay->stacks.unwind = perf_unwind_create(&replay->processes, &options->binaries, options->task);
    replay->stacks.jit = perf_jit_create(builder, &replay->processes, &options->binaries);
    if (header->is_live)
        perf_profile_mark_live(replay->perf);
    replay->prefetcher = prefetcher_start(options->naming, options->task);
    return replay;
}

static void add_new_events(struct perf_replay *replay)
{
    while (replay->events_added < replay->header->events.list.count) {
        const struct perf_source *source = &replay->header->events.list.items[replay->events_added++];
        perf_profile_add_event(replay->perf, source->name, source->attr.freq ? source->attr.sample_freq : 0);
    }
}

/* Returns how far a counter has gone since it was last read. An inherited one counts for each thread. */
static uint64_t advance_counter(struct perf_replay *replay, const struct perf_sample_record *sample,
                                uint64_t id, uint64_t value)
{
    const uint64_t key[] = {id, sample->attr->inherit ? sample->tid : 0};
    const uint32_t counter = intern_add(&replay->counters, key, sizeof key);
    if (counter == replay->readings.count)
        vec_push(&replay->readings, 0);
    const uint64_t before = replay->readings.items[counter];
    replay->readings.items[counter] = value;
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

static void settle_off_cpu(struct perf_replay *replay, uint32_t event, struct perf_sample_record *sample)
{
    struct perf_events *events = &replay->header->events;
    if (text_starts(events->list.items[event].name, "bpf-output")) /* as it is until its name comes */
        perf_events_rename(events, event, EVENT_OFF_CPU);
    /* Some versions of perf swap the two in the record of a single long wait. */
    if (!perf_space_of(&replay->processes, sample->mode, sample->pid) &&
        perf_space_of(&replay->processes, sample->mode, sample->tid))
        SWAP(uint32_t, sample->pid, sample->tid);
}

static bool replay_sample(struct perf_replay *replay, struct perf_record record, struct error *error)
{
    const struct perf_events *events = &replay->header->events;
    const uint32_t event = perf_event_of(events, &record);
    if (event == NONE) {
        replay->unowned_samples++;
        return true;
    }
    struct perf_source *source = &events->list.items[event];
    struct perf_sample_record sample;
    if (!perf_sample_parse(&source->attr, record, &sample))
        return refuse_short("a sample", error);
    if (sample.is_off_cpu)
        settle_off_cpu(replay, event, &sample);
    else if (source->attr.sample_type & PERF_SAMPLE_RAW && text_starts(source->name, EVENT_OFF_CPU))
        return refuse_short("a record of off-CPU time", error);
    if (!source->has_samples)
        perf_profile_rename_event(replay->perf, event, source->name);
    source->has_samples = true;
    source->has_callers |= records_callers(&sample);
    if (!perf_stacks_trace(&replay->stacks, &sample, error))
        return false;
    prefetcher_follow(replay->prefetcher, replay->profile);
    if (!replay->first_time && sample.time < PERF_NO_REAL_TIME)
        replay->first_time = sample.time;
    struct perf_profile_sample entry = perf_thread_of(&replay->processes, sample.pid, sample.tid, sample.cpu);
    entry.event = event;
    entry.period = sample.period;
    entry.stack = (struct builder_stack){replay->stacks.stack.items, replay->stacks.stack.count};
    entry.time = sample.time;
    entry.is_switch = sample.is_switch;
    if (replay->header->is_live && sample.attr->config == PERF_COUNT_SW_DUMMY) {
        perf_profile_add_wait_stack(replay->perf, &entry);
        return true;
    }
    if (!sample.counters.left || !(sample.attr->read_format & PERF_FORMAT_ID)) {
        perf_profile_add_sample(replay->perf, &entry);
        return true;
    }
    /* In leader sampling, one sample stands for each event of the group that has counted since the last. */
    for (uint64_t id = 0, value = 0; perf_sample_next_counter(&sample, &id, &value);) {
        entry.event = events->list.count == 1 ? 0 : idmap_get(&events->by_id, id);
        entry.is_of_member = entry.event != event;
        entry.period = advance_counter(replay, &sample, id, value);
        if (entry.event != NONE && entry.period)
            perf_profile_add_sample(replay->perf, &entry);
    }
    return true;
}

static bool replay_record(struct perf_replay *replay, struct perf_record record, struct error *error)
{
    if (record.type == PERF_RECORD_SAMPLE)
        return replay_sample(replay, record, error);
    if (!perf_processes_follow(&replay->processes, record))
        return refuse_short("a record of a process", error);
    perf_threads_follow(replay->perf, &replay->processes, record);
    replay->has_cpu_switches |= record.type == PERF_RECORD_SWITCH_CPU_WIDE;
    const struct usage usage = {.held = replay->processes.pool.held};
    return limits_check(replay->limits, usage, error);
}

static bool end_round(struct perf_replay *replay, bool is_last, struct error *error)
{
    perf_order_end_round(&replay->order, is_last);
    for (struct perf_record record; perf_order_next(&replay->order, &record);)
        if (!replay_record(replay, record, error))
            return false;
    return true;
}

static bool replay_in_order(struct perf_replay *replay, struct perf_record record, struct error *error)
{
    const uint64_t time = perf_time_of(&replay->header->events, &record);
    if (!time)
        return replay_record(replay, record, error);
    perf_order_add(&replay->order, &record, time);
    return !perf_order_is_full(&replay->order) || end_round(replay, false, error);
}

/* Stops at a count that is still safe to add to the others. */
static void count_lost(uint64_t *count, uint64_t more)
{
    const uint64_t most = INT64_MAX / 2;
    *count = more > most - *count ? most : *count + more;
}

bool perf_replay_take(struct perf_replay *replay, struct perf_record record, struct error *error)
{
    add_new_events(replay);
    switch (record.type) {
    case PERF_RECORD_SAMPLE:
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        return replay_in_order(replay, record, error);
    case PERF_RECORD_LOST: {
        struct cursor fields = record.body;
        cursor_u64(&fields);
        count_lost(&replay->lost_records, cursor_u64(&fields));
        return replay_in_order(replay, record, error);
    }
    case PERF_RECORD_LOST_SAMPLES:
        count_lost(&replay->lost_samples, record.misc & MISC_LOST_TO_FILTER ? 0 : cursor_u64(&record.body));
        return true;
    case PERF_RECORD_THROTTLE:
        replay->throttles++;
        return true;
    case RECORD_FINISHED_ROUND:
        return end_round(replay, false, error);
    default:
        return perf_header_take(replay->header, record, error);
    }
}

static void note_gaps(const struct perf_replay *replay)
{
    struct profile *profile = replay->profile;
    if (replay->unowned_samples)
        profile_add_note(profile, "format",
                         "%s has samples of an event that it does not describe. They are left out.",
                         profile->name);
    if (replay->has_cpu_switches && replay->header->events.most_counters < replay->header->online_cpus)
        profile_add_note(
            profile, "lost-switches",
            "%s is of only some CPUs, so the time that a thread ran on another counts as waiting. "
            "Record them all (perf record -a), or the program (-p).",
            profile->name);
}

static void note_throttling(const struct perf_replay *replay)
{
    if (replay->throttles && replay->header->is_live)
        profile_add_note(replay->profile, "throttled",
                         "The kernel held samples back %s time%s, so totals are too low. To allow more: sudo "
                         "sysctl kernel.perf_event_max_sample_rate=10000",
                         unit_grouped((int64_t)replay->throttles).text, text_plural(replay->throttles));
    else if (replay->throttles)
        profile_add_note(
            replay->profile, "throttled",
            "The kernel throttled perf %s time%s while it recorded %s, as samples came faster than "
            "kernel.perf_event_max_sample_rate allows. Each time it took none until its next tick, at most "
            "10ms "
            "later, so totals are too low and bursts count for too little. If that adds up to much, record "
            "again "
            "at a lower rate (-F 999) or with a longer period (-c).",
            unit_grouped((int64_t)replay->throttles).text, text_plural(replay->throttles),
            replay->profile->name);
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

bool perf_replay_finish(struct perf_replay *replay, struct error *error)
{
    struct profile *profile = replay->profile;
    const struct perf_header *header = replay->header;
    add_new_events(replay);
    if (!end_round(replay, true, error))
        return false;
    if (!header->events.list.count)
        return error_set(
            error, "is a perf recording that ends before it names an event: see what perf record printed");
    perf_events_add_core_types(&replay->header->events);
    for (uint32_t i = 0; i < header->events.list.count; i++)
        perf_profile_rename_event(replay->perf, i, header->events.list.items[i].name);
    perf_processes_add_build_ids(&replay->processes);
    profile->is_from_elsewhere = header->is_from_elsewhere;
    profile->stack_depth = stack_depth_of(&header->events);
    perf_stacks_finish(&replay->stacks);
    /* Since 6.1, perf reports what overflowed the buffer in both ways. */
    perf_profile_add_lost(replay->perf, replay->lost_records > replay->lost_samples ? replay->lost_records
                                                                                    : replay->lost_samples);
    note_gaps(replay);
    note_throttling(replay);
    if (header->events.list.items[0].attr.enable_on_exec)
        perf_profile_mark_whole_run(replay->perf);
    if (header->command.length)
        profile_add_comment(profile, header->command.bytes);
    const uint64_t start = header->wall_time + (replay->first_time - header->clock_time);
    if (header->wall_time && replay->first_time && start <= INT64_MAX)
        profile->time_nanos = (int64_t)start;
    return perf_profile_finish(replay->perf, error);
}

void perf_replay_free(struct perf_replay *replay)
{
    prefetcher_finish(replay->prefetcher);
    perf_profile_free(replay->perf);
    perf_stacks_free(&replay->stacks);
    perf_processes_free(&replay->processes);
    perf_order_free(&replay->order);
    intern_free(&replay->counters);
    vec_free(&replay->readings);
    free(replay);
}
