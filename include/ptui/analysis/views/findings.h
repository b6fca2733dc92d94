/* The figures behind the notes. Each is of what the filters leave of the subject. */
#ifndef PTUI_ANALYSIS_VIEWS_FINDINGS_H
#define PTUI_ANALYSIS_VIEWS_FINDINGS_H

#include "ptui/analysis/engine/result.h"
#include "ptui/analysis/views/listing.h"
#include "ptui/analysis/views/outlier.h"

struct finding {
    int64_t value;
    uint32_t node; /* that shows it best, or NONE */
};

struct findings {
    struct finding unnamed, no_stack, lost; /* by the stacks as they were recorded */
    struct finding runtime;                 /* the flat of rows that are the runtime's */
    struct finding recursive;
    struct finding low_cum;          /* the value is that of the cut stacks */
    int64_t broken, without_callers; /* in stacks that could not be followed, or were not recorded */
    int64_t parked;                  /* the flat of waiting, where a metric mixes that with work */
    struct outlier outlier;
};

/* Measures the flaws of the stacks. The result is incomplete if the task was cancelled. */
struct findings findings_gather(const struct result *result, const struct task *task);

/* Returns `value` as a fraction of the total or, in a comparison, of the subject's. */
double findings_share(const struct result *result, int64_t value);

/* Returns `value` as a fraction of the base's total. */
double findings_share_of_base(const struct result *result, int64_t value);

/* Returns the fraction of the total that one sample is. */
double findings_sample_share(const struct result *result);

/* Whether the values grow with time, and are compared as they are with a base of another length. */
bool findings_durations_differ(const struct result *result);

/* Whether `value` is more than half of what the filters leave. */
bool findings_is_most(const struct result *result, int64_t value);

/* Whether most of that cannot be traced to a caller. */
bool findings_mostly_untraced(const struct result *result, const struct findings *findings);

/* Whether most of the runtime's flat is below code of the user's. A large profile is judged by a part. */
bool findings_runtime_serves_user(const struct result *result);

/* Whether two benchmarks are compared that each ran for a set time, and so did different amounts of work. */
bool findings_work_differs(const struct result *result);

struct balance {
    int64_t gains, losses, net; /* `losses` is a magnitude */
};

/* Adds up the subject's positive and negative values apart, before the filters. */
struct balance findings_balance(const struct result *result, const struct task *task);

struct hot_path {
    index_vec nodes; /* from the root */
    int64_t value;   /* that takes all of it */
};

/* Follows the heaviest call from the root while it holds much of its caller. The caller frees the nodes. */
struct hot_path hot_path_find(struct result *result, const struct task *task);

/* Returns how far a share that was measured with so many samples can be off, 19 times in 20. */
double share_margin(double share, int64_t samples);

/* Returns the standard error of a count of samples. */
double samples_error(int64_t samples);

#endif
