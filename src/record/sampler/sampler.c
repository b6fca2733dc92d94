#include "sampler.h"

#include <time.h>

#include "existing.h"
#include "made_up.h"
#include "permission.h"
#include "ptui/base/units.h"
#include "ptui/profile/truncation.h"
#include "ptui/profile/waiting.h"
#include "pump.h"
#include "record/common/harvest.h"

/* The kernel counts CPU time by its tick, so less than this may be an error. */
enum { NOTICEABLE_NANOS = 40000000 };

struct sampler {
    struct take *take;
    index_vec threads;
    struct counters counters;
    struct buffer binary_path;
    struct read_options reading;
    struct perf_intake *intake;
    struct sleepers sleepers;
};

static uint64_t now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool follows_waits(const struct sampler *sampler)
{
    return sampler->take->options->kind == RECORD_WAIT;
}

static bool open_counters(struct sampler *sampler, struct error *error)
{
    const int64_t pid = sampler->take->options->pid;
    const int cause = counters_open(
        &sampler->counters, (struct counter_request){&sampler->threads, !pid, follows_waits(sampler)});
    if (cause)
        permissions_explain(permissions_read(pid), cause, pid, error);
    return !cause;
}

/* A running process is described once its counters are on, so that no change in between is missed. */
static byte_vec describe_existing(struct sampler *sampler)
{
    struct take *take = sampler->take;
    byte_vec records = {0};
    existing_kernel(&records);
    if (take->options->pid) {
        const uint64_t start = now();
        counters_switch(&sampler->counters, true);
        existing_process(take, &sampler->threads, &records, &sampler->binary_path);
        if (follows_waits(sampler))
            sleepers_at_start(&sampler->counters, take->options->pid, &sampler->threads, start, &records);
    }
    return records;
}

static bool begin_intake(struct sampler *sampler, struct error *error)
{
    struct take *take = sampler->take;
    if (take->options->binary_path)
        buffer_join(&sampler->binary_path, ":", take->options->binary_path);
    sampler->reading =
        (struct read_options){.binaries.binary_path = sampler->binary_path.bytes, .task = take->task};
    sampler->reading.naming = binaries_create(&sampler->reading.binaries);
    take->profile = profile_create(buffer_text(&take->program->name));
    sampler->intake = perf_intake_create(take->profile, &sampler->reading);
    const struct counters *counters = &sampler->counters;
    bool ok = true;
    for (size_t event = 0; ok && event < counters->event_count; event++)
        ok = perf_intake_add_event(sampler->intake, &counters->attrs[event], counters->ids[event].items,
                                   counters->ids[event].count, error);
    const struct perf_event_attr stacks = made_up_stack_event(counters);
    return ok &&
           (!follows_waits(sampler) ||
            perf_intake_add_event(sampler->intake, &stacks, (const uint64_t[]){MADE_UP_STACK_ID}, 1, error));
}

static bool end_intake(struct sampler *sampler, uint64_t end, struct error *error)
{
    byte_vec records = {0};
    if (follows_waits(sampler))
        made_up_end(&records, end);
    made_up_losses(&records, counters_lost(&sampler->counters));
    const bool ok =
        perf_intake_take_round(sampler->intake, (struct cursor){records.items, records.count}, error) &&
        perf_intake_finish(sampler->intake, error);
    vec_free(&records);
    return ok;
}

/* `child` is NULL for a process that runs already. */
static bool sample(struct sampler *sampler, struct child *child, struct error *error)
{
    struct take *take = sampler->take;
    byte_vec first = describe_existing(sampler);
    if (!begin_intake(sampler, error)) {
        vec_free(&first);
        if (child)
            child_abandon(child);
        return false;
    }
    const bool reads_sleepers = follows_waits(sampler) && sampler->counters.event_count < EVENT_COUNT;
    struct pump *pump =
        pump_start(&sampler->counters, sampler->intake, first, reads_sleepers ? &sampler->sleepers : NULL);
    const bool has_run = !child || take_release(take, child, error);
    if (!child)
        take_watch_process(take);
    else if (has_run)
        take_wait(take, child);
    counters_switch(&sampler->counters, false);
    const uint64_t end = now();
    return pump_finish(pump, error) && has_run && end_intake(sampler, end, error);
}

static void note_user_only(struct take *take, bool has_read_sleepers)
{
    const struct ending *ending = &take->ending;
    const struct unit nanos = unit_parse("ns");
    const bool lacks_stacks = take->options->kind == RECORD_WAIT;
    const bool is_much = ending->in_kernel > NOTICEABLE_NANOS && ending->in_kernel > ending->in_user / 10;
    struct buffer text = {0};
    buffer_format(&text,
                  "Only user space was sampled, as kernel.perf_event_paranoid is %d. The time in the kernel",
                  permissions_read(0).paranoid);
    if (is_much)
        buffer_format(&text, " (%s, beside %s outside it)", unit_for_people(ending->in_kernel, nanos).text,
                      unit_for_people(ending->in_user, nanos).text);
    profile_add_note(take->notes,
                     is_much || lacks_stacks || take->options->pid ? NOTE_ID_FALLBACK : NOTE_ID_RESTRICTED,
                     "%s is missing%s. To permit it: " PERMIT_KERNEL, text.bytes,
                     !lacks_stacks ? ""
                     : has_read_sleepers
                         ? ", and so are the stacks of waits under a few milliseconds and of those for a CPU"
                         : ", and so are the stacks of waits");
    buffer_free(&text);
    harvest_drop_notes(take, "stackless-waits");
}

/* Each process has a clock of its own, which one that lives for under a period never hears tick. */
static void note_unsampled(struct take *take, int64_t sampled)
{
    const int64_t used = take->ending.in_user + take->ending.in_kernel, missed = used - sampled;
    const struct unit nanos = unit_parse("ns");
    if (missed > NOTICEABLE_NANOS && missed > used / 4 && !profile_find_note(take->profile, "lost"))
        profile_add_note(
            take->notes, NOTE_ID_FALLBACK,
            "The kernel counted %s of CPU time, and the samples cover %s. A process or thread is sampled "
            "once it has run for a millisecond, so brief ones are missed, as are setuid programs.",
            unit_for_people(used, nanos).text, unit_for_people(sampled, nanos).text);
}

static void note_switching(struct take *take)
{
    enum { MANY_A_SECOND = 10000 };
    const uint32_t metric = profile_find_metric(take->profile, "context-switches");
    const int64_t switches = metric == NONE ? 0 : take->profile->metrics.items[metric].total;
    if (switches > MANY_A_SECOND && (double)switches > MANY_A_SECOND * (double)take->ending.elapsed / 1e9)
        profile_add_note(
            take->notes, NOTE_ID_OVERHEAD,
            "Threads left a CPU %s times, and taking a stack each time slowed the program, so waits "
            "look longer than they are.",
            unit_grouped(switches).text);
}

static void note_short_copies(struct take *take, uint32_t copied)
{
    if (copied && copied < LONGEST_COPY && intern_find_text(&take->profile->strings, TRUNCATED_NAME) != NONE)
        profile_add_note(
            take->notes, NOTE_ID_RESTRICTED,
            "Only %s of each stack was copied, as little memory may be locked. To allow more: " PERMIT_MEMORY,
            unit_for_people(copied, unit_parse("bytes")).text);
}

/* The kernel's own count has the time that samples miss, but not that of processes which nobody waited for.
 */
static void state_cpu_use(struct take *take, int64_t sampled, bool user_only)
{
    const int64_t counted = take->ending.in_user + take->ending.in_kernel;
    /* A live capture is a window on a service, and a process's time in the kernel may be unknown. */
    const bool is_known = !take->options->pid || (!take->task && !user_only);
    take->profile->cpu_use =
        (struct cpu_use){is_known ? take->ending.elapsed : 0, counted > sampled ? counted : sampled};
}

static void describe(struct sampler *sampler)
{
    struct take *take = sampler->take;
    struct profile *profile = take->profile;
    const struct perf_event_attr *clock = &sampler->counters.attrs[EVENT_CLOCK];
    const uint32_t cpu = profile_find_metric(profile, clock->exclude_kernel ? "cpu-clock:u" : "cpu-clock"),
                   wall = profile_find_metric(profile, METRIC_WALL);
    const int64_t sampled = cpu == NONE ? 0 : profile->metrics.items[cpu].total;
    if (take->ending.elapsed > profile->duration_nanos)
        profile->duration_nanos = take->ending.elapsed;
    if (clock->exclude_kernel)
        note_user_only(take, sampler->sleepers.has_read_any);
    else
        note_unsampled(take, sampled);
    note_switching(take);
    note_short_copies(take, clock->sample_stack_user);
    state_cpu_use(take, sampled, clock->exclude_kernel);
    harvest_drop_notes(take, "off-cpu"); /* which points to the metric that is the default here */
    if (wall != NONE)
        profile->default_type = profile->metrics.items[wall].type;
}

enum take_outcome sampler_run(struct take *take, struct error *error)
{
    struct sampler sampler = {take};
    struct child own, *child = take->options->pid ? NULL : &own;
    if (child && !take_start(take, child, error))
        return TAKE_FAILED;
    if (child)
        vec_push(&sampler.threads, (uint32_t)child->pid);
    else
        sampler.threads = existing_threads(take->options->pid);
    const bool is_permitted = open_counters(&sampler, error);
    if (!is_permitted && child)
        child_abandon(child);
    bool ok = is_permitted && sample(&sampler, child, error);
    if (sampler.intake)
        perf_intake_free(sampler.intake);
    ok = ok && harvest_names(take, sampler.reading.naming, error);
    if (ok)
        describe(&sampler);
    counters_close(&sampler.counters);
    sleepers_free(&sampler.sleepers);
    binaries_free(sampler.reading.naming);
    buffer_free(&sampler.binary_path);
    vec_free(&sampler.threads);
    return ok ? TAKE_DONE : is_permitted ? TAKE_FAILED : TAKE_UNAVAILABLE;
}
