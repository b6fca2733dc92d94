#include "samples.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/common/stack_text.h"
#include "ptui/base/text.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/waiting.h"

/* The leaves that stand in for a stack that the trace does not have. */
#define UNSAMPLED_NAME "[ran between waits]"
#define UNRECORDED_NAME "[stack not recorded]"

#define NANOS "nanoseconds"

static const struct {
    enum trace_measure measure;
    struct metric_kind kind;
} metrics[] = {
    {MEASURE_CPU, {"cpu", "count", MEANS_CPU}}, /* left out if there is no such sample */
    {MEASURE_RUNNING,
     {"running",
      NANOS,
      MEANS_OTHER,
      {"time running",
       "How long goroutines ran is exact. Where is known only when one was preempted; the rest is "
       "under " UNSAMPLED_NAME ". For lines, run the CPU profiler beside the trace."}}},
    {MEASURE_OFF_CPU,
     {METRIC_OFF_CPU,
      NANOS,
      MEANS_OFF_CPU,
      {NULL,
       "Time that goroutines were blocked, in system calls, or ready without a CPU, added up over them all. "
       "The runtime's own are left out, and so are those that never woke, which the metric parked has."}}},
    {MEASURE_WALL, {METRIC_WALL, NANOS, MEANS_WALL, {NULL, "The metrics running and off-cpu together."}}},
    {MEASURE_SYNC, {"sync_delay", NANOS, MEANS_BLOCK, {"time blocked on channels and locks"}}},
    {MEASURE_NETWORK,
     {"net_delay",
      NANOS,
      MEANS_OFF_CPU,
      {"time waiting for the network",
       "Stacks are of those who waited. An idle connection ranks high and does no harm."}}},
    {MEASURE_SYSCALL,
     {"syscall_delay",
      NANOS,
      MEANS_OFF_CPU,
      {"time in system calls", "Elapsed time in system calls and C code, running or waiting."}}},
    {MEASURE_SCHEDULER,
     {"sched_delay",
      NANOS,
      MEANS_OTHER,
      {"scheduler latency",
       "Time that goroutines were ready to run but had no CPU. A stack shows who woke the "
       "goroutine, or where it was preempted."}}},
    {MEASURE_PARKED,
     {"parked",
      NANOS,
      MEANS_OFF_CPU,
      {"time parked throughout",
       "Goroutines that waited from the start of the trace to its end: idle, or leaked."}}},
    {MEASURE_SYNC,
     {"sync_waits", "count", MEANS_BLOCK, {"waits on channels and locks", NULL, "waits", true}}},
    {MEASURE_NETWORK,
     {"net_waits",
      "count",
      MEANS_OFF_CPU,
      {"waits for the network", "Each counts once, however long.", "waits", true}}},
    {MEASURE_SYSCALL,
     {"syscall_waits",
      "count",
      MEANS_OFF_CPU,
      {"system calls", "Each counts once, however long.", "calls", true}}},
    {MEASURE_SCHEDULER,
     {"sched_waits",
      "count",
      MEANS_OTHER,
      {"waits for a CPU", "Each counts once, however long.", "waits", true}}},
};

static bool is_count(size_t metric)
{
    return text_equal(metrics[metric].kind.unit, "count");
}

struct sample_key {
    uint32_t owner, stack, state, measures;
};

/* Until the end a sample has these two values, of which every metric is one or the other, or 0. */
enum { VALUE_COUNT, VALUE_NANOS, VALUES_WHILE_READING };

void trace_samples_begin(struct trace_samples *samples)
{
    intern_add(&samples->stacks, "", 0);
}

struct builder_stack trace_samples_stack(const struct trace_samples *samples, uint32_t stack)
{
    return (struct builder_stack){intern_record(&samples->stacks, stack),
                                  intern_size(&samples->stacks, stack) / sizeof(uint32_t)};
}

uint32_t trace_samples_function(const struct trace_samples *samples, uint32_t location)
{
    const struct profile *profile = samples->builder->profile;
    return profile->frames.items[profile->frame_starts.items[location]].function;
}

const char *trace_samples_name(const struct trace_samples *samples, uint32_t function)
{
    const struct profile *profile = samples->builder->profile;
    return profile_text(profile, function == NONE ? 0 : profile->functions.items[function].name);
}

uint32_t trace_samples_owner(struct trace_samples *samples, struct trace_owner owner)
{
    return intern_add(&samples->owners, &owner, sizeof owner);
}

static uint32_t labels_of(struct builder *builder, const struct trace_owner *owner, uint32_t state)
{
    struct profile *profile = builder->profile;
    char id[sizeof "18446744073709551615"] = "others";
    if (owner->goroutine != TRACE_OTHER_GOROUTINES)
        snprintf(id, sizeof id, "%" PRIu64, owner->goroutine);
    if (owner->goroutine)
        builder_push_text_label(builder, "goroutine", profile_intern(profile, id));
    if (owner->start != NONE)
        builder_push_text_label(builder, "started", profile->functions.items[owner->start].name);
    builder_push_text_label(builder, GOROUTINE_STATE_KEY, state);
    builder_push_text_label(builder, "region", owner->region);
    builder_push_text_label(builder, "task", owner->task);
    return builder_end_labels(builder);
}

static bool is_in(const struct trace_samples *samples, uint32_t location, const char *functions)
{
    return text_is_one_of(trace_samples_name(samples, trace_samples_function(samples, location)), functions);
}

static struct builder_stack stack_of(struct trace_samples *samples, const struct sample_key *key,
                                     uint32_t start)
{
    struct builder *builder = samples->builder;
    struct builder_stack stack = trace_samples_stack(samples, key->stack);
    /* Only samples of the CPU have these roots, which would part them from the goroutine's other stacks. */
    while (key->measures == MEASURE_BIT(MEASURE_CPU) && stack.depth > 1 &&
           is_in(samples, stack.locations[stack.depth - 1], "runtime.goexit runtime.main"))
        stack.depth--;
    /* The time went to the code that was interrupted. */
    while (key->measures & MEASURE_BIT(MEASURE_RUNNING) && stack.depth &&
           is_in(samples, *stack.locations, "runtime.asyncPreempt runtime.asyncPreempt2"))
        stack = (struct builder_stack){stack.locations + 1, stack.depth - 1};
    /* The scheduler's delay belongs to the waker, so the goroutine's own start would mislead. */
    if (stack.depth || start == NONE || key->measures == MEASURE_BIT(MEASURE_SCHEDULER))
        return stack;
    const char *leaf = key->measures & MEASURE_BIT(MEASURE_RUNNING) ? UNSAMPLED_NAME : UNRECORDED_NAME;
    const struct text_call call = {.name = profile_intern(builder->profile, leaf)};
    vec_push(&builder->stack, stack_text_location(builder, &call, 1));
    builder_push_frame(builder, (struct frame){.function = start});
    vec_push(&builder->stack, builder_end_location(builder, (struct location){.mapping = NONE}));
    return builder_take_stack(builder);
}

static uint32_t sample_of(struct trace_samples *samples, struct sample_key key)
{
    const uint32_t sample = intern_add(&samples->keys, &key, sizeof key);
    if (sample == profile_sample_count(samples->builder->profile)) {
        const struct trace_owner *owner = intern_record(&samples->owners, key.owner);
        const int64_t zeros[VALUES_WHILE_READING] = {0};
        const uint32_t labels = labels_of(samples->builder, owner, key.state);
        builder_add_sample(samples->builder, &(struct builder_sample){stack_of(samples, &key, owner->start),
                                                                      zeros, VALUES_WHILE_READING, labels});
    }
    return sample;
}

void trace_samples_add(struct trace_samples *samples, uint32_t owner, const struct trace_span *span)
{
    struct profile *profile = samples->builder->profile;
    const uint32_t sample =
        sample_of(samples, (struct sample_key){owner, span->stack, span->state, span->measures});
    int64_t *values = &profile->values.items[(size_t)sample * VALUES_WHILE_READING];
    const int64_t nanos = span->interval.end - span->interval.start;
    values[VALUE_COUNT]++;
    samples->overflows |= __builtin_add_overflow(values[VALUE_NANOS], nanos, &values[VALUE_NANOS]);
    samples->has_cpu |= span->measures == MEASURE_BIT(MEASURE_CPU);
    if (span->measures & MEASURE_BIT(MEASURE_RUNNING))
        samples->running += (double)nanos;
    times_add_lasting(&profile->times, 0, sample, span->interval);
}

void trace_samples_finish(struct trace_samples *samples, int64_t duration)
{
    struct profile *profile = samples->builder->profile;
    const size_t first = !samples->has_cpu;
    for (size_t i = first; i < COUNT_OF(metrics); i++)
        profile_add_metric_of(profile, &metrics[i].kind)->counts_entries = is_count(i);
    int64_t *sums = profile_reset_values(profile), *value = profile->values.items;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const struct sample_key *key = intern_record(&samples->keys, sample);
        for (size_t i = first; i < COUNT_OF(metrics); i++, value++)
            if (key->measures & MEASURE_BIT(metrics[i].measure))
                *value =
                    sums[(size_t)sample * VALUES_WHILE_READING + (is_count(i) ? VALUE_COUNT : VALUE_NANOS)];
    }
    free(sums);
    /* A program that kept less than half a CPU busy was slow, if at all, because it waited. */
    const bool is_busy = 2 * samples->running >= (double)duration;
    profile->default_type = profile_intern(profile, !is_busy           ? METRIC_OFF_CPU
                                                    : samples->has_cpu ? "cpu"
                                                                       : "running");
    profile->duration_nanos = duration;
    profile_set_period(profile, "trace", "count", 1);
}

void trace_samples_free(struct trace_samples *samples)
{
    intern_free(&samples->stacks);
    intern_free(&samples->owners);
    intern_free(&samples->keys);
}
