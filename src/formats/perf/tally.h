/* What a perf_profile holds until it is finished, and the calls between its parts. */
#ifndef PTUI_SRC_FORMATS_PERF_TALLY_H
#define PTUI_SRC_FORMATS_PERF_TALLY_H

#include "metrics.h"
#include "ptui/base/idmap.h"

enum event_role { ROLE_OTHER, ROLE_CLOCK, ROLE_CYCLES, ROLE_SWITCH, ROLE_OFF_CPU };

struct event {
    uint32_t name;           /* text */
    uint32_t first_metric;   /* or NONE */
    uint32_t sum, core_type; /* if it is one type of core's part: the event of all, and a text; else 0 */
    uint64_t samples, periods, first_period;
    uint64_t frequency; /* samples a second, where perf chose the periods to keep to that; else 0 */
    enum event_role role;
    bool period_varies, overflows;
    bool lacks_times; /* some of its samples do */
};

/* A sample's values until all events are known. Its event is its group in the builder. */
enum { SAMPLES, PERIODS, VALUE_COUNT };

/* The groups of the samples that are made from switch records. Their periods are nanoseconds. */
#define GROUP_WAITS (NONE - 1)
#define GROUP_RUNS (NONE - 2)

/* What a sample's labels are made of. */
struct owner {
    int64_t pid, tid, cpu;
    uint32_t process, thread; /* text */
    uint64_t state;           /* text, in a width that leaves no padding */
};

struct thread;

/* Zeroed, it is empty. */
struct switches {
    VEC(struct thread) threads;
    struct idmap by_tid;
    struct times runs; /* by thread: when it ran. Kept only while no sample has shown what ran. */
    bool are_recorded, are_cpu_wide, show_exits;
    uint64_t losses; /* how often records were lost */
    uint64_t broken; /* waits that are left out, as their end is among those */
    uint64_t waited; /* nanoseconds in all, as are the rest. They stop at the most that 64 bits hold. */
    uint64_t ran, stackless, across_losses;
};

struct perf_profile {
    struct builder *builder;
    struct profile *profile;
    VEC(struct event) events;
    struct intern owners;
    index_vec label_sets; /* by owner */
    struct owner last_owner;
    uint32_t last_label_set;
    VEC(uint64_t) untimed; /* by sample, up to the last that has any: the weight that came without a time */
    uint64_t sample_count, lost;
    uint64_t earliest, latest;          /* of samples and switches */
    uint64_t first_change, last_change; /* of threads */
    bool shows_running;                 /* it has samples of a clock or of cycles */
    bool is_whole_run, is_live;
    struct switches switches;
};

static inline struct owner owner_of(const struct perf_profile_sample *sample)
{
    return (struct owner){sample->pid, sample->tid, sample->cpu, sample->process, sample->thread};
}

static inline bool is_real_time(uint64_t time)
{
    return time && time <= INT64_MAX;
}

/* Adds one sample with that period to the profile's. Returns which that is, or NONE if its sum overflows. */
uint32_t tally_add(struct perf_profile *perf, uint32_t group, const struct owner *owner,
                   struct builder_stack stack, uint64_t period);

/* Makes the recording last at least until `time`, and from it. */
void tally_cover(struct perf_profile *perf, uint64_t time);

/* Returns, by set of labels, which are of the kernel's task for a CPU with nothing to do. The caller frees
 * it. */
bool *tally_find_idle_task(const struct perf_profile *perf);

#endif
