#include "metrics.h"

#include "ptui/base/text.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/waiting.h"

#define OF(source) (1U << SOURCE_##source)
#define TLABS (OF(NEW_TLAB) | OF(OUTSIDE_TLAB))
#define WAITS (OF(LOCK) | OF(PARK) | OF(WAIT) | OF(SLEEP) | OF(SOCKET) | OF(FILE))
#define NANOS "nanoseconds"

#define ALLOCATED                                                                                          \
    "An estimate of all that was allocated, freed or not: each sampled object stands for what its thread " \
    "allocated "                                                                                           \
    "since the one before. The label class says what it was."
#define LONG_WAITS " Only waits over the recording's threshold are there, usually 10 or 20 ms."

/* The first that a recording has and that may be its default, is. */
static const struct row {
    unsigned sources;
    struct metric_kind kind;
    bool may_be_default;
    unsigned needs, yields_to; /* all of the former must be there too, and none of the latter */
} rows[] = {
    {OF(CPU_TIME), {"cputime-samples", "count", MEANS_CPU, {.is_minor = true}}},
    {OF(CPU_TIME), {"cputime", NANOS, MEANS_CPU, {.counter = "cputime-samples"}}, true},
    {OF(CPU), {"samples", "count", MEANS_CPU}, .yields_to = OF(JAVA)},
    {OF(CPU), {"cpu", NANOS, MEANS_CPU}, true, .yields_to = OF(JAVA)},
    {OF(JAVA) | OF(CPU),
     {"samples",
      "count",
      MEANS_CPU,
      {NULL, "Threads that were running Java code, a few at each tick, so a sample stands for no fixed time. "
             "Native "
             "code, the collector, the compiler and waiting do not show."}},
     true,
     OF(JAVA)},
    {OF(EVENT),
     {"events",
      "count",
      MEANS_OTHER,
      {"sampled events", "Samples of the event that async-profiler was given.", "samples",
       .counter = "events"}},
     true},
    {OF(WALL), {"wall-samples", "count", MEANS_WALL, {.is_minor = true}}},
    {OF(WALL), {METRIC_WALL, NANOS, MEANS_WALL, {.counter = "wall-samples"}}, true},
    {OF(ALLOCATION), {"alloc_space", "bytes", MEANS_ALLOCATED, {NULL, ALLOCATED}}, true},
    {TLABS, {"alloc_space", "bytes", MEANS_ALLOCATED, {NULL, ALLOCATED}}, true, .yields_to = OF(ALLOCATION)},
    {TLABS,
     {"tlab_space", "bytes", MEANS_ALLOCATED, {"memory allocated, by TLABs", ALLOCATED}},
     .needs = OF(ALLOCATION)},
    {OF(NEW_TLAB),
     {"in_tlab_space", "bytes", MEANS_ALLOCATED, {"memory allocated in TLABs", ALLOCATED, .is_minor = true}},
     .needs = TLABS},
    {OF(OUTSIDE_TLAB),
     {"outside_tlab_space", "bytes", MEANS_ALLOCATED, {"memory allocated outside TLABs", .is_minor = true}},
     .needs = TLABS},
    {OF(LIVE),
     {"inuse_space",
      "bytes",
      MEANS_IN_USE,
      {"sampled objects still alive",
       "The sizes of only those objects that were sampled, so compare shares and not bytes."}},
     true},
    {OF(MALLOC), {"malloc_space", "bytes", MEANS_ALLOCATED, {"native memory allocated"}}, true},
    {WAITS,
     {METRIC_OFF_CPU,
      NANOS,
      MEANS_OFF_CPU,
      {"time waiting", "Locks, parking, sleep and I/O, added up over all threads." LONG_WAITS}},
     true},
    {OF(LOCK),
     {"lock_delay",
      NANOS,
      MEANS_OFF_CPU,
      {"time waiting for locks",
       "Stacks are of those who waited to enter a synchronized block." LONG_WAITS}}},
    {OF(PARK),
     {"park_delay",
      NANOS,
      MEANS_OFF_CPU,
      {"time parked", "Waiting for the locks and queues of java.util.concurrent. An idle worker ranks high "
                      "and does no harm." LONG_WAITS}}},
    {OF(SOCKET),
     {"socket_delay",
      NANOS,
      MEANS_OFF_CPU,
      {"time waiting for sockets", "Reads and writes that blocked." LONG_WAITS}}},
    {OF(FILE),
     {"file_delay", NANOS, MEANS_OFF_CPU, {"time waiting for files", "Reads, writes and syncs." LONG_WAITS}}},
    {OF(NATIVE),
     {"native-samples",
      "count",
      MEANS_OTHER,
      {"samples in native code", "Threads in native methods, whether they ran or waited there.", "samples",
       .counter = "native-samples"}},
     true},
    {OF(LOCK),
     {"lock_waits",
      "count",
      MEANS_OFF_CPU,
      {"waits for locks", "Each counts once." LONG_WAITS, "waits", true}}},
    {OF(PARK),
     {"park_waits", "count", MEANS_OFF_CPU, {"times parked", "Each counts once." LONG_WAITS, "waits", true}}},
};

static bool applies(const struct row *row, unsigned present)
{
    return row->sources & present && (row->needs & present) == row->needs && !(row->yields_to & present);
}

static size_t value_of(const struct row *row)
{
    return text_equal(row->kind.unit, "count") ? JFR_COUNT : JFR_AMOUNT;
}

void jfr_metrics_finish(struct builder *builder)
{
    struct profile *profile = builder->profile;
    unsigned present = profile_sample_count(profile) ? 0 : OF(JAVA);
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        present |= 1U << builder_group(builder, sample);
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!applies(row, present))
            continue;
        struct metric *metric = profile_add_metric_of(profile, &row->kind);
        metric->counts_entries = value_of(row) == JFR_COUNT && row->sources != OF(WALL);
        if (row->may_be_default && !profile->default_type)
            profile->default_type = metric->type;
    }
    int64_t *sums = profile_reset_values(profile), *value = profile->values.items;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
            if (applies(row, present))
                *value++ = row->sources >> builder_group(builder, sample) & 1
                               ? sums[(size_t)sample * JFR_VALUES + value_of(row)]
                               : 0;
    free(sums);
}
