/* What a profile's metrics measure. */
#ifndef PTUI_ANALYSIS_QUERY_METRIC_H
#define PTUI_ANALYSIS_QUERY_METRIC_H

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"
#include "ptui/base/units.h"
#include "ptui/profile/profile.h"
#include "ptui/runtimes/waits.h"

/* Mutex and block profiles that are opened together keep their metrics apart under these names. */
#define MUTEX_METRIC_PREFIX "mutex_"
#define BLOCK_METRIC_PREFIX "block_"

/* Whether stacks show who waited, or for whom, rather than who worked. */
static inline bool meaning_is_waiting(enum meaning meaning)
{
    return meaning >= MEANS_OFF_CPU && meaning <= MEANS_GOROUTINES;
}

/* Where the number of samples behind a metric comes from. */
struct sample_counter {
    uint32_t metric; /* NONE if the profile does not say */
    int64_t divisor; /* of that metric's values */
};

/* Finds the metric that `name` stands for in a query, or fails with the list of choices. */
bool metric_resolve(const struct profile *profile, const char *name, uint32_t *metric, struct error *error);

/* Returns the first metric whose values are not all zero, preferring time and memory; or NONE. */
uint32_t metric_first_with_values(const struct profile *profile);

/* Returns what the reader stated. Failing that, tells by the types and the stacks, never by the file's name.
 */
enum meaning metric_meaning(const struct profile *profile, uint32_t metric);

/* Finds the count of the samples behind the metric, or the period that divides into it. */
struct sample_counter metric_sample_counter(const struct profile *profile, uint32_t metric);

/* Adds the metric's name in plain words, such as "CPU time". */
void metric_describe(struct buffer *out, const struct profile *profile, uint32_t metric,
                     enum meaning meaning);

/* The same, but for a delta it names what changed. */
void metric_describe_quantity(struct buffer *out, const struct profile *profile, uint32_t metric,
                              enum meaning meaning);

/* Adds sentences on what is known of a metric that MEANS_OTHER and is no event, or that nothing is. */
void metric_explain_other(struct buffer *out, const struct profile *profile, uint32_t metric);

/* Whether the metric is the change of the memory in use over the profile's duration, not a snapshot. */
bool metric_is_delta(const struct profile *profile, uint32_t metric);

/* Whether the values are of one moment, and so grow neither with time nor with work. */
bool metric_is_level(const struct profile *profile, uint32_t metric, enum meaning meaning);

/* Whether the subject's metric grows with work, and both profiles are of benchmarks that ran for a set time.
 * `base` may be NULL. */
bool metric_work_differs(const struct profile *subject, const struct profile *base, uint32_t metric);

/* Whether the metric is of a profile that was made from an execution trace. */
bool metric_is_traced(const struct profile *profile, uint32_t metric);

/* Returns what the stacks of such a profile show it to measure. */
enum traced_delay metric_traced_delay(const struct profile *profile);

/* Whether a metric that MEANS_OTHER is a time that may or may not include waiting. */
bool metric_is_unstated_time(const struct profile *profile, uint32_t metric);

/* Whether it adds up the periods of an event that ptui knows to be a count, such as cache misses. */
bool metric_is_known_event(const struct profile *profile, uint32_t metric);

/* Whether the metric adds up the periods of one of perf's events, such as cycles, rather than its samples. */
bool metric_is_event(const struct profile *profile, uint32_t metric);

/* Whether the metric is off-cpu, or the wall time of a profile that has it: its waits were measured. */
bool metric_has_waits(const struct profile *profile, uint32_t metric);

/* Whether it counts the goroutines that Go has shown can never wake up. */
bool metric_is_of_leaks(const struct profile *profile, uint32_t metric);

/* Whether it only counts the samples of the next metric, and other events are of more interest. */
bool metric_is_minor(const struct profile *profile, uint32_t metric);

/* Returns what an event's metric counts, such as "page faults"; NULL for any other metric. */
const char *metric_event_noun(const struct profile *profile, uint32_t metric);

/* Adds what one of perf's events is, in sentences. False, with nothing added, for any other metric. */
bool metric_explain_event(struct buffer *out, const struct profile *profile, uint32_t metric);

/* Adds why a metric has no values and what to do, to follow the profile's name. */
void metric_explain_emptiness(struct buffer *out, const struct profile *profile, uint32_t metric);

/* Returns the `kind` of the JSON reports. */
const char *meaning_kind(enum meaning meaning);

#endif
