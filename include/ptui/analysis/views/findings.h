/* The figures behind the notes. Each is of what the filters leave of the subject. */
#ifndef PTUI_ANALYSIS_VIEWS_FINDINGS_H
#define PTUI_ANALYSIS_VIEWS_FINDINGS_H

#include "ptui/analysis/engine/result.h"
#include "ptui/analysis/views/listing.h"

struct finding {
    int64_t value;
    uint32_t node; /* that shows it best, or NONE */
};

struct findings {
    struct finding unnamed, no_stack, lost; /* by the stacks as they were recorded */
    struct finding runtime;                 /* the flat of rows that are the runtime's */
    struct finding recursive;
    struct finding low_cum; /* the value is that of the cut stacks */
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

/* Returns the line with the most flat, or the largest change of it; NULL if none has any. */
const struct listed_line *findings_heaviest_line(const struct listing *listing);

/* Whether the call is work that --mine charged to the line, and most of its flat. */
bool findings_is_main_cause(const struct listed_line *line, const struct listed_call *call);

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
