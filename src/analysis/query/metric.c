/* What a metric measures, and how it is sampled. */
#include "ptui/analysis/query/metric.h"

#include <ctype.h>

#include "event_words.h"
#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"
#include "ptui/runtimes/advice.h"

static struct unit unit_of(const struct profile *profile, uint32_t metric)
{
    return unit_parse(profile_metric_unit(profile, metric));
}

/* An event is also found without its modifiers, and by the names that a CPU profile's metrics have. */
static uint32_t find_event(const struct profile *profile, const char *name)
{
    struct event_metric event;
    if (text_equal(name, "samples"))
        return event_of_metric(profile, profile_default_metric(profile), &event) ? event.counter : NONE;
    uint32_t found = NONE;
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        const bool fits = event_of_metric(profile, metric, &event) &&
                          (text_among(name, event.name.base, event.name.length) ||
                           (event.is_cpu && text_equal(name, "cpu")));
        if (fits && (found == NONE || event.counter == found))
            found = metric;
    }
    return found;
}

bool metric_resolve(const struct profile *profile, const char *name, uint32_t *metric, struct error *error)
{
    static const char in_use[] = "inuse_";
    int64_t number = 0;
    name = name ? name : "";
    if (!*name)
        *metric = profile_default_metric(profile);
    else if (text_to_integer(name, &number))
        *metric = number >= 0 && (uint64_t)number < profile->metrics.count ? (uint32_t)number : NONE;
    else
        *metric = profile_find_metric(profile, name);
    if (*metric == NONE && text_starts(name, in_use))
        *metric = profile_find_metric(profile, name + strlen(in_use));
    if (*metric == NONE)
        *metric = find_event(profile, name);
    if (*metric != NONE && profile->metrics.items[*metric].overflows)
        return error_set(error, "%s: the values of %s add up to more than 64 bits can hold", profile->name,
                         profile_metric_type(profile, *metric));
    if (*metric != NONE)
        return true;
    struct buffer choices = {0};
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        buffer_format(&choices, "%s%s (%u)", i ? ", " : "", profile_metric_type(profile, i), i);
    error_format(error, true, "%s: has no metric \"%s\"; it has %s", profile->name, name,
                 buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

uint32_t metric_first_with_values(const struct profile *profile)
{
    uint32_t found = NONE;
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        if (!profile->metrics.items[metric].total || profile->metrics.items[metric].overflows)
            continue;
        if (unit_of(profile, metric).family != UNIT_COUNT)
            return metric;
        found = found == NONE ? metric : found;
    }
    return found;
}

/* Calls `visit` once with the name of each function that is a leaf. */
static void visit_leaves(const struct profile *profile, void (*visit)(unsigned *, const char *),
                         unsigned *set)
{
    bool *judged = memory_zeroed(profile->functions.count, sizeof *judged);
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const uint32_t start = profile->stack_starts.items[sample];
        if (start == profile->stack_starts.items[sample + 1])
            continue;
        const uint32_t leaf =
            profile->frames.items[profile->frame_starts.items[profile->stacks.items[start]]].function;
        if (leaf != NONE && !judged[leaf]) {
            judged[leaf] = true;
            visit(set, profile_text(profile, profile->functions.items[leaf].name));
        }
    }
    free(judged);
}

static void add_contender(unsigned *seen, const char *leaf)
{
    *seen |= 1U << contender_of_leaf(leaf);
}

/* A mutex profile's stacks end where a lock is released, a block profile's where a wait begins. */
static enum meaning contention_by_stacks(const struct profile *profile)
{
    unsigned seen = 0;
    visit_leaves(profile, add_contender, &seen);
    const bool holders = seen & 1U << CONTENDER_HOLDER, waiters = seen & 1U << CONTENDER_WAITER;
    return holders == waiters ? MEANS_CONTENTION : holders ? MEANS_MUTEX : MEANS_BLOCK;
}

/* The set has the kinds that fit every leaf, and above them those that some leaf leaves no doubt about. */
static void add_traced_leaf(unsigned *set, const char *leaf)
{
    const unsigned fitting = traced_delays_of_leaf(leaf);
    *set &= fitting | ~TRACED_ANY;
    if (!(fitting & (fitting - 1)))
        *set |= fitting << TRACED_UNKNOWN;
}

enum traced_delay metric_traced_delay(const struct profile *profile)
{
    unsigned set = TRACED_ANY;
    visit_leaves(profile, add_traced_leaf, &set);
    /* A goroutine can be preempted in any function, even one that otherwise shows another kind. */
    if (set >> TRACED_UNKNOWN & 1U << TRACED_SCHEDULER)
        return TRACED_SCHEDULER;
    set &= TRACED_ANY;
    /* Every trace has goroutines that start, so the scheduler's never has system calls alone. */
    if (set == (1U << TRACED_SYSTEM_CALLS | 1U << TRACED_SCHEDULER))
        return TRACED_SYSTEM_CALLS;
    return set == 1U << TRACED_BLOCKING  ? TRACED_BLOCKING
           : set == 1U << TRACED_NETWORK ? TRACED_NETWORK
                                         : TRACED_UNKNOWN;
}

bool metric_is_traced(const struct profile *profile, uint32_t metric)
{
    return text_equal(profile_text(profile, profile->period_type), "trace") &&
           text_is_one_of(profile_metric_type(profile, metric), "contentions delay");
}

/* Go gives a heap profile a duration only if it is a delta. Agents that report the allocations of an interval
 * beside a snapshot do so too, but there some stack holds more than it allocated. */
bool metric_is_delta(const struct profile *profile, uint32_t metric)
{
    if (profile->duration_nanos <= 0 ||
        !text_is_one_of(profile_metric_type(profile, metric), "inuse_space inuse_objects"))
        return false;
    const uint32_t held = profile_find_metric(profile, "inuse_space");
    const uint32_t allocated = profile_find_metric(profile, "alloc_space");
    if (held == NONE || allocated == NONE ||
        !text_equal(profile_text(profile, profile->period_type), "space"))
        return false;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const int64_t value = profile_value(profile, sample, held);
        if (value < 0 || value > profile_value(profile, sample, allocated))
            return value < 0;
    }
    return true;
}

bool metric_is_unstated_time(const struct profile *profile, uint32_t metric)
{
    return unit_of(profile, metric).family == UNIT_TIME &&
           text_is_one_of(profile_metric_type(profile, metric), "time wall value weight duration");
}

/* As in "live_bytes" and "bytesLive", but not "deliveries". */
static bool starts_a_word(const char *name, const char *part)
{
    for (const char *at = name; (at = strcasestr(at, part)); at++)
        if (at == name || !isalpha((unsigned char)at[-1]) ||
            (islower((unsigned char)at[-1]) && isupper((unsigned char)*at)))
            return true;
    return false;
}

static enum meaning meaning_of_name(const char *name)
{
    static const struct {
        const char *part;
        enum meaning meaning;
        bool occurs_in_other_words;
    } parts[] = {
        {"inuse", MEANS_IN_USE},          {"live", MEANS_IN_USE, true},
        {"alloc", MEANS_ALLOCATED},       {"heap", MEANS_IN_USE, true},
        {"wall", MEANS_WALL, true},       {"realtime", MEANS_WALL},
        {"off_cpu", MEANS_OTHER},         {"off-cpu", MEANS_OTHER},
        {"offcpu", MEANS_OTHER},          {"cpu", MEANS_CPU},
        {"task-clock", MEANS_CPU},        {"goroutine", MEANS_GOROUTINES},
        {"contention", MEANS_CONTENTION},
    };
    /* A script's author named this map of bpftrace's, which says nothing of its values. */
    if (*name == '@')
        return MEANS_OTHER;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].occurs_in_other_words ? starts_a_word(name, parts[i].part)
                                           : strcasestr(name, parts[i].part) != NULL)
            return parts[i].meaning;
    if (text_is_one_of(name, "space objects"))
        return MEANS_IN_USE;
    return text_is_one_of(name, "delay lock-time lock-count lock-acquire lock-acquire-wait")
               ? MEANS_CONTENTION
               : MEANS_OTHER;
}

bool metric_has_waits(const struct profile *profile, uint32_t metric)
{
    if (!text_is_one_of(profile_metric_type(profile, metric), METRIC_OFF_CPU " " METRIC_WALL))
        return false;
    if (profile_metric_words(profile, metric).counter) /* so it was sampled */
        return false;
    /* bcc's metric of that name is in microseconds, and has no labels on its waits. */
    const uint32_t off_cpu = profile_find_metric(profile, METRIC_OFF_CPU);
    return off_cpu != NONE && text_equal(profile_metric_unit(profile, off_cpu), "nanoseconds");
}

/* The one place where a meaning is guessed from names. */
static enum meaning guess_meaning(const struct profile *profile, uint32_t metric)
{
    const char *type = profile_metric_type(profile, metric);
    struct event_metric event;
    if (event_of_metric(profile, metric, &event))
        return event.is_cpu ? MEANS_CPU : MEANS_OTHER;
    if (metric_has_waits(profile, metric) && text_equal(type, METRIC_OFF_CPU))
        return MEANS_OFF_CPU;
    enum meaning meaning = meaning_of_name(type);
    /* A name such as "samples" says nothing itself: it counts what the rest of the profile measures. */
    if (text_is_one_of(type, "sample samples events time size count")) {
        for (uint32_t other = 0; other < profile->metrics.count && meaning == MEANS_OTHER; other++)
            meaning = meaning_of_name(profile_metric_type(profile, other));
        if (meaning == MEANS_OTHER)
            meaning = meaning_of_name(profile_text(profile, profile->period_type));
    }
    return meaning;
}

enum meaning metric_meaning(const struct profile *profile, uint32_t metric)
{
    const char *type = profile_metric_type(profile, metric);
    if (text_is_one_of(type, MUTEX_METRIC_PREFIX "contentions " MUTEX_METRIC_PREFIX "delay"))
        return MEANS_MUTEX;
    if (text_is_one_of(type, BLOCK_METRIC_PREFIX "contentions " BLOCK_METRIC_PREFIX "delay"))
        return MEANS_BLOCK;
    if (metric_is_traced(profile, metric))
        return metric_traced_delay(profile) == TRACED_BLOCKING ? MEANS_BLOCK : MEANS_OTHER;
    const struct metric *stated = &profile->metrics.items[metric];
    const enum meaning meaning = stated->has_meaning ? stated->meaning : guess_meaning(profile, metric);
    return meaning == MEANS_CONTENTION ? contention_by_stacks(profile) : meaning;
}

struct sample_counter metric_sample_counter(const struct profile *profile, uint32_t metric)
{
    struct event_metric event;
    if (event_of_metric(profile, metric, &event))
        return (struct sample_counter){event.counter, 1};
    if (profile_metric_words(profile, metric).counter)
        return (struct sample_counter){
            profile_find_metric(profile, profile_metric_words(profile, metric).counter), 1};
    if (metric_has_waits(profile, metric))
        return (struct sample_counter){NONE, 1};
    const enum meaning meaning = metric_meaning(profile, metric);
    const struct unit unit = unit_of(profile, metric);
    const char *type = profile_metric_type(profile, metric);
    if (meaning != MEANS_CPU && meaning != MEANS_WALL &&
        !(meaning == MEANS_OTHER && metric_is_unstated_time(profile, metric)))
        return (struct sample_counter){
            meaning == MEANS_OTHER && text_is_one_of(type, "sample samples") ? metric : NONE, 1};
    if (unit.family == UNIT_COUNT && !strcasestr(type, "cycles"))
        return (struct sample_counter){metric, 1};
    for (uint32_t other = 0; other < profile->metrics.count; other++)
        if (unit_of(profile, other).family == UNIT_COUNT && profile->metrics.items[other].total &&
            !profile->metrics.items[other].overflows &&
            text_is_one_of(profile_metric_type(profile, other), "sample samples cpu-samples wall-samples"))
            return (struct sample_counter){other, 1};

    bool whole_periods = profile->period > 1 && profile->period_unit == profile->metrics.items[metric].unit;
    for (uint32_t sample = 0; whole_periods && sample < profile_sample_count(profile); sample++)
        whole_periods = profile_value(profile, sample, metric) % profile->period == 0;
    return whole_periods ? (struct sample_counter){metric, profile->period}
                         : (struct sample_counter){NONE, 1};
}

bool metric_is_event(const struct profile *profile, uint32_t metric)
{
    struct event_metric event;
    return event_of_metric(profile, metric, &event) && event.counter != metric && event.counter != NONE;
}

bool metric_is_known_event(const struct profile *profile, uint32_t metric)
{
    struct event_metric event;
    return event_of_metric(profile, metric, &event) && event.noun && !event_is_tracepoint(event.name) &&
           unit_of(profile, metric).family == UNIT_COUNT;
}

bool metric_is_level(const struct profile *profile, uint32_t metric, enum meaning meaning)
{
    return meaning == MEANS_GOROUTINES || (meaning == MEANS_IN_USE && !metric_is_delta(profile, metric));
}

bool metric_work_differs(const struct profile *subject, const struct profile *base, uint32_t metric)
{
    return base && base != subject && *advice_on(subject, ADVICE_UNEQUAL_WORK) &&
           *advice_on(base, ADVICE_UNEQUAL_WORK) &&
           !metric_is_level(subject, metric, metric_meaning(subject, metric));
}

bool metric_is_of_leaks(const struct profile *profile, uint32_t metric)
{
    return text_equal(profile_metric_type(profile, metric), "goroutineleak");
}

bool metric_is_minor(const struct profile *profile, uint32_t metric)
{
    struct event_metric event;
    return profile_metric_words(profile, metric).is_minor ||
           (event_of_metric(profile, metric, &event) && event.is_detail) ||
           (profile->metrics.count > 2 && metric + 1 < profile->metrics.count &&
            metric_is_event(profile, metric + 1));
}
