/* Metrics in plain words. */
#include "event_words.h"
#include "ptui/analysis/query/metric.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/advice.h"

static const struct {
    const char *measured, *counted, *explanation;
} traced_words[] = {
    [TRACED_SCHEDULER] = {"scheduler latency", "scheduler latency: number of waits",
                          "Time that goroutines were ready to run but had no CPU, not time blocked on a lock "
                          "or channel. A stack shows who woke the goroutine, or where it was preempted. Much "
                          "of it means more runnable goroutines than GOMAXPROCS."},
    [TRACED_NETWORK] = {"time waiting for the network", "waits for the network",
                        "Stacks are of those who waited. An idle connection ranks high and does no harm."},
    [TRACED_SYSTEM_CALLS] = {"time in system calls", "system calls",
                             "Elapsed time in system calls and C code, running or waiting."},
    [TRACED_UNKNOWN] = {"delay of unknown kind", "delays of unknown kind",
                        "go tool trace wrote this, and the file does not say with which -pprof=. With sched "
                        "it is time ready to run but without a CPU, at the stack that woke the goroutine; "
                        "with sync, net or syscall it is time blocked, at the stack that waited."},
};

const char *metric_event_noun(const struct profile *profile, uint32_t metric)
{
    struct event_metric event;
    if (!event_of_metric(profile, metric, &event))
        return NULL;
    return event.counter == metric ? "samples" : event.noun ? event.noun : "events";
}

bool metric_explain_event(struct buffer *out, const struct profile *profile, uint32_t metric)
{
    struct event_metric event;
    if (!event_of_metric(profile, metric, &event))
        return false;
    buffer_join(out, " ", event.explanation);
    if (event.name.only_user)
        buffer_add(out, " The kernel's part was not recorded.");
    if (event.name.only_kernel)
        buffer_add(out, " Only the kernel's part was recorded.");
    if (event.counter == metric && !(event.is_cpu && event_is_clock(event.name)))
        buffer_add(out, " These are samples, and one may stand for more events than another.");
    return true;
}

static void describe_event(struct buffer *out, const struct profile *profile, uint32_t metric,
                           const struct event_metric *event)
{
    const char *type = profile_metric_type(profile, metric);
    bool needs_name = false;
    for (uint32_t index = 0; event->noun && index < profile->metrics.count; index++) {
        struct event_metric other;
        needs_name |= event_of_metric(profile, index, &other) && other.noun == event->noun &&
                      other.counter != event->counter && !other.is_detail;
    }
    if (event->counter == metric && event_is_clock(event->name))
        buffer_add(out, "CPU samples");
    else
        buffer_format(out, "%s%.*s", event->counter == metric ? "samples of " : "",
                      (int)(event->noun ? strlen(event->noun) : event->type_length),
                      event->noun ? event->noun : type);
    if (needs_name)
        buffer_format(out, " (%.*s)", (int)event->type_length, type);
}

void metric_describe_quantity(struct buffer *out, const struct profile *profile, uint32_t metric,
                              enum meaning meaning)
{
    static const struct {
        const char *measured, *counted;
    } words[] = {
        [MEANS_CPU] = {"CPU time", "CPU samples"},
        [MEANS_WALL] = {"wall-clock time", "wall-clock samples"},
        [MEANS_IN_USE] = {"memory in use", "objects in use"},
        [MEANS_ALLOCATED] = {"memory allocated", "objects allocated"},
        [MEANS_OFF_CPU] = {"time waiting (off-CPU)", "waits"},
        [MEANS_MUTEX] = {"mutex: time others waited", "mutex: waits caused"},
        [MEANS_BLOCK] = {"block: time spent waiting", "block: number of waits"},
        [MEANS_CONTENTION] = {"contention: time waited", "contention: number of waits"},
        [MEANS_GOROUTINES] = {"goroutines", "goroutines"},
    };
    const char *type = profile_metric_type(profile, metric),
               *unit_name = profile_metric_unit(profile, metric);
    const struct unit unit = unit_parse(unit_name);
    if (profile_metric_words(profile, metric).quantity) {
        buffer_add(out, profile_metric_words(profile, metric).quantity);
        return;
    }
    struct event_metric event;
    if (event_of_metric(profile, metric, &event)) {
        describe_event(out, profile, metric, &event);
        return;
    }
    if (text_starts(type, EARLIER_DUMP_PREFIX)) {
        buffer_format(out, "goroutines of dump %s", type + strlen(EARLIER_DUMP_PREFIX));
        return;
    }
    if (metric_is_of_leaks(profile, metric)) {
        buffer_add(out, "leaked goroutines");
        return;
    }
    if (meaning == MEANS_OTHER && metric_is_traced(profile, metric)) {
        const enum traced_delay delay = metric_traced_delay(profile);
        buffer_add(out,
                   unit.family == UNIT_COUNT ? traced_words[delay].counted : traced_words[delay].measured);
        return;
    }
    if (meaning == MEANS_OTHER && metric_is_unstated_time(profile, metric)) {
        buffer_add(out, "time");
        return;
    }
    if (meaning != MEANS_OTHER && unit.family != UNIT_OTHER && !strcasestr(type, "cycles")) {
        buffer_add(out, unit.family == UNIT_COUNT ? words[meaning].counted : words[meaning].measured);
        return;
    }
    buffer_add(out, *type ? type : "unnamed metric");
    if (unit.family == UNIT_OTHER && !strstr(type, unit_name))
        buffer_format(out, " (%s)", unit_name);
}

void metric_describe(struct buffer *out, const struct profile *profile, uint32_t metric, enum meaning meaning)
{
    const bool is_delta = metric_is_delta(profile, metric);
    buffer_add(out, is_delta ? "change in " : "");
    metric_describe_quantity(out, profile, metric, meaning);
    buffer_add(out, is_delta ? ", gains + losses" : "");
}

void metric_explain_other(struct buffer *out, const struct profile *profile, uint32_t metric)
{
    const char *type = profile_metric_type(profile, metric);
    if (metric_is_traced(profile, metric)) {
        buffer_join(out, " ", traced_words[metric_traced_delay(profile)].explanation);
    } else if (metric_is_unstated_time(profile, metric)) {
        buffer_add(out, " The file does not say whether this is time on a CPU or includes waiting.");
        if (*advice_on(profile, ADVICE_UNSTATED_TIME))
            buffer_join(out, " ", advice_on(profile, ADVICE_UNSTATED_TIME));
    } else if (text_equal(type, "threadcreate")) {
        buffer_add(out, " The threads that the program has started.");
    } else if (!*type || text_is_one_of(type, "count value sample samples")) {
        buffer_add(
            out,
            " The file does not say what was measured: time on a CPU, waiting, memory or something else.");
    }
}

void metric_explain_emptiness(struct buffer *out, const struct profile *profile, uint32_t metric)
{
    const uint32_t other = metric_first_with_values(profile);
    const enum meaning meaning = metric_meaning(profile, metric);
    if (other != NONE)
        buffer_format(out,
                      "has no samples for %s. For a metric that has some, press m or give --sample_index=%s.",
                      profile_metric_type(profile, metric), profile_metric_type(profile, other));
    else if (metric_is_of_leaks(profile, metric))
        buffer_format(out, "has no samples: %s.", advice_on(profile, ADVICE_NO_LEAKS));
    else if (metric_is_traced(profile, metric))
        buffer_add(out, "has no samples: nothing waited in that way while the trace was recorded.");
    else if (meaning == MEANS_CONTENTION)
        buffer_format(out, "is a mutex or block profile with no samples. %s",
                      advice_on(profile, ADVICE_NO_CONTENTION));
    else if (meaning == MEANS_IN_USE || meaning == MEANS_ALLOCATED)
        buffer_format(out,
                      "is a valid profile, but it has no samples. Record it again after the program has "
                      "allocated more%s.",
                      advice_on(profile, ADVICE_NO_ALLOCATIONS));
    else
        buffer_add(out,
                   "is a valid profile, but it has no samples. Record it again while the program is busy.");
}

const char *meaning_kind(enum meaning meaning)
{
    static const char *const kinds[] = {
        [MEANS_CPU] = "cpu",
        [MEANS_WALL] = "wall",
        [MEANS_IN_USE] = "heap",
        [MEANS_ALLOCATED] = "heap",
        [MEANS_OFF_CPU] = "wall",
        [MEANS_MUTEX] = "mutex",
        [MEANS_BLOCK] = "block",
        [MEANS_CONTENTION] = "contention",
        [MEANS_GOROUTINES] = "goroutine",
        [MEANS_OTHER] = "other",
    };
    return kinds[meaning];
}
