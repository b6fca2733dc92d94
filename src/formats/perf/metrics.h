/* Building a profile from perf's samples, for the readers of perf.data and of perf script's text.
 * The reader makes the mappings, functions and locations; the metrics, labels and samples are made here. */
#ifndef PTUI_SRC_FORMATS_PERF_METRICS_H
#define PTUI_SRC_FORMATS_PERF_METRICS_H

#include "ptui/profile/builder.h"

/* The file of the kernel's mapping. Its frames, and those of *.ko modules, are not the user's code. */
#define PERF_KERNEL_FILE "[kernel.kallsyms]"

/* For a pid, tid or cpu that was not recorded. */
#define PERF_UNKNOWN (-1)

/* perf gives its sums of off-CPU time the times from here on, only to sort them last. In text they lose
 * their last digits. */
#define PERF_NO_REAL_TIME ((UINT64_MAX << 32) / 1000000000 * 1000000000)

struct perf_profile_sample {
    uint32_t event;  /* from perf_profile_add_event */
    uint64_t period; /* 0 if unknown. An event with no period at all has only its count of samples. */
    struct builder_stack stack;
    uint32_t process, thread; /* their names, from profile_intern; 0 if unknown */
    int64_t pid, tid, cpu;    /* negative if unknown */
    uint64_t time;            /* in nanoseconds, in any order unless there are switches; 0 if unknown */
    bool is_switch;           /* it was taken as its thread left a CPU, whatever its event is called */
    bool is_of_member;        /* its event was only read, with the sample of its group's leader */
};

struct perf_profile;

/* Starts on the builder's profile, which must have no metrics or samples, and get none from elsewhere. */
NEVER_NULL struct perf_profile *perf_profile_create(struct builder *builder);

/* Adds an event at any time, and returns its number: 0, 1, 2... `name` is perf's, such as "cycles:u".
 * `frequency` is its samples a second, or 0 if that is unknown or it has a fixed period. */
uint32_t perf_profile_add_event(struct perf_profile *perf, const char *name, uint64_t frequency);

/* Names an event whose name came after its samples. */
void perf_profile_rename_event(struct perf_profile *perf, uint32_t event, const char *name);

/* Adds the sample to an equal one, if there is one. */
void perf_profile_add_sample(struct perf_profile *perf, const struct perf_profile_sample *sample);

/* Gives the stack with which a thread is about to leave its CPU, and counts no sample. */
void perf_profile_add_wait_stack(struct perf_profile *perf, const struct perf_profile_sample *sample);

enum perf_switch { PERF_SWITCH_IN, PERF_SWITCH_BLOCKED, PERF_SWITCH_PREEMPTED };

/* Follows a thread onto or off a CPU. Of `who`, only the names, the ids and the time count. Switches,
 * changes, losses and samples must then come in order of time. `is_cpu_wide` says that the record is a CPU's.
 */
void perf_profile_add_switch(struct perf_profile *perf, enum perf_switch kind, bool is_cpu_wide,
                             const struct perf_profile_sample *who);

enum perf_change { PERF_THREAD_NAMED, PERF_THREAD_FORKED, PERF_THREAD_EXECUTED, PERF_THREAD_EXITED };

/* Follows a thread's life. With a time of 0, it says that the thread is older than the recording. */
void perf_profile_follow_thread(struct perf_profile *perf, enum perf_change change, int64_t tid,
                                uint64_t time);

/* Says that records were lost just before the next. perf_profile_add_lost counts them. */
void perf_profile_mark_loss(struct perf_profile *perf);

/* Says that the recording is of one command, from its start. */
void perf_profile_mark_whole_run(struct perf_profile *perf);

/* Says that ptui is recording it, so that advice on perf's options is of no use. */
void perf_profile_mark_live(struct perf_profile *perf);

/* Returns how many samples have been added, equal ones included. */
uint64_t perf_profile_sample_count(const struct perf_profile *perf);

/* Notes that perf lost `count` samples, or records that were most likely samples. Calls add up. */
void perf_profile_add_lost(struct perf_profile *perf, uint64_t count);

/* Gives the profile its duration, its notes, and two metrics for each event with samples:
 * NAME_samples and NAME. What several types of core counted is added up, under the label core_type. Without
 * samples, the first event stays. If it shows waits, off-cpu and wall follow. The program that most samples
 * are in becomes the first mapping, so earlier indexes of mappings no longer hold. Fails if a sum overflows.
 */
bool perf_profile_finish(struct perf_profile *perf, struct error *error);

/* Frees `perf`, which may be NULL, but not the builder. */
void perf_profile_free(struct perf_profile *perf);

#endif
