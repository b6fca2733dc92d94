/* The engine: a query applied to a profile, or to two. Every figure that ptui shows comes from here.
 * A result is constant once built, and may be read from any thread. */
#ifndef PTUI_ANALYSIS_ENGINE_RESULT_H
#define PTUI_ANALYSIS_ENGINE_RESULT_H

#include "ptui/analysis/catalog/catalog.h"
#include "ptui/analysis/catalog/routine.h"
#include "ptui/analysis/query/metric.h"
#include "ptui/analysis/query/query.h"
#include "ptui/base/regex.h"
#include "ptui/base/task.h"

struct cost {
    int64_t flat, cum;
};

/* What is known of a figure's noise; interval.h reads it. All zero without runs. */
struct margin {
    float error, freedom; /* the change's standard error, and the degrees of freedom of that */
    float chance;         /* of a false alarm, which this figure may take */
    float spread;         /* the standard deviation between runs, each scaled to all its side's work */
};

struct figures {
    int64_t flat, cum;         /* in a comparison, the change */
    struct cost before, after; /* without a comparison, zero and the same as above */
    struct cost summed;        /* flat and cum before --mean divides them */
    struct cost samples;       /* taken in the subject, where the profile says; a node may lack cum's */
    /* The change is beyond sampling noise and any spread between runs, where that can be judged. */
    bool flat_significant, cum_significant;
    bool lines_moved; /* they are of a line, whose two sides may be different lines */
    struct margin flat_margin, cum_margin;
};

/* What the samples that a query keeps show of a node. */
struct node_marks {
    bool cum_low;                 /* cut stacks may have lost it */
    bool recursive;               /* it is in some stack more than once */
    bool inlined, called_plainly; /* somewhere; both can be true */
};

/* The benchmarks whose operations are counted: those of which the filters leave something. */
struct counted_benchmarks {
    size_t count, functions;            /* sub-benchmarks share a function */
    const char *first, *first_function; /* NULL if there are none */
    bool are_matched;                   /* each was scaled to its namesake in the base */
    size_t unmatched;                   /* of both sides together, those that the other did not run */
};

struct summary {
    struct query query;
    const struct profile *subject, *base; /* `base` is NULL unless two profiles are compared */
    bool comparing, judges_noise;         /* a comparison can also be within one profile */
    uint32_t metric;                      /* of the subject */
    struct unit unit;
    enum meaning meaning;
    int64_t total;         /* what percentages are of */
    int64_t before, after; /* each side's total, before filters */
    /* Of the query's time and base_time. Without the first, `range` is the whole extent of the times. */
    struct time_interval range, base_range;      /* the latter is empty for the rest */
    int64_t duration_nanos, base_duration_nanos; /* of those ranges, or else of the profiles; 0 if unknown */
    bool scales_to_range;                        /* the base is scaled to the length of `range` */
    double share_left;                           /* by the filters */
    /* Both are 0 unless figures are per operation. Values stay totals, at the base's work if there is one. */
    int64_t ops, base_ops;
    struct counted_benchmarks benchmarks;
    bool work_differs;        /* or may, and nothing says by how much */
    uint32_t runs, base_runs; /* 0 unless the sources are repeated runs */
    bool knows_spread;        /* between runs, by which changes are then judged */
    bool scales_to_runs;      /* the subject is scaled to the base's number of runs */
    bool counts_samples;
    int64_t samples;
    bool has_negatives;
    bool has_name_detail;       /* some function has more than its short name */
    int64_t cut, recursive;     /* the value, after filters, in cut stacks and in those that recurse */
    const char *own_code;       /* the user's code in a few words, or "" */
    VEC(struct raw_note) notes; /* on what the query's author may not expect */
};

struct result;

/* Applies the query to the catalog's profiles. The result holds the catalog.
 * NULL, with an error, if the query does not fit them or the task was cancelled. */
struct result *result_compute(struct catalog *catalog, const struct query *query, const struct task *task,
                              struct error *error);

/* Whether the profile is large, and no index for the result's grouping stands or is being built. */
bool result_wants_index(const struct result *result);

/* Builds that index, which makes later queries cheap. Other threads may ask queries meanwhile. */
void result_build_index(const struct result *result, const struct task *task);

/* Returns the catalog, of which to ask related queries. */
struct catalog *result_catalog(const struct result *result);

/* Adds a holder. The last result_release frees it. */
struct result *result_retain(struct result *result);
void result_release(struct result *result);

/* The summary, the nodes and the routines live as long as the result. */
const struct summary *result_summary(const struct result *result);
uint32_t result_node_count(const struct result *result);
const struct node *result_node(const struct result *result, uint32_t node);
const struct routine *result_routine(const struct result *result, uint32_t routine);

/* Returns the node's flat and cum under the query. */
struct figures result_figures(const struct result *result, uint32_t node);

/* Returns what the query's samples show of the node. */
struct node_marks result_marks(const struct result *result, uint32_t node);

/* Whether the node has any value under this query. */
bool result_has_row(const struct result *result, uint32_t node);

/* Returns the node [all], which stands above every stack. */
uint32_t result_all_node(const struct result *result);

/* Returns the node [truncated], which stands where a stack was cut. */
uint32_t result_truncated_node(const struct result *result);

/* Returns what a change that is not significant is within, such as "sampling noise". */
const char *result_noise_noun(const struct result *result);

/* Whether values are parts of the total. Means are not: one can be any multiple of the mean of all. */
bool result_has_shares(const struct result *result);

/* Returns `value` as a fraction of the total. */
double result_share(const struct result *result, int64_t value);

/* Applies the query's divide_by, which is for printing only. */
int64_t result_divided(const struct result *result, int64_t value);

/* Returns the operations that values are divided by when they are written out; 0 if they are not. */
int64_t result_ops(const struct result *result);

/* Both write a value in the result's unit, as divide_by and unit ask, and per operation if it has any. */
struct numeral result_for_scripts(const struct result *result, int64_t value);
struct numeral result_for_people(const struct result *result, int64_t value);

/* As for people, and a bare count gets its noun: "7 goroutines". */
struct numeral result_in_words(const struct result *result, int64_t value);

/* Returns the total over the duration, which for CPU time is the cores kept busy; 0 without either. */
double result_busy_cores(const struct result *result);

/* The place's text lives as long as the result. */
struct place result_place(const struct result *result, uint32_t index);

/* Returns the row that best stands for `place`, the heaviest if several do; or NONE. */
uint32_t result_find(const struct result *result, const struct place *place);

/* Whether the pattern matches the node's label, with or without its distinction. */
bool node_matches(const struct node *node, struct regex *regex);

/* Finds the one row called `name`, or else the one that it matches as a pattern. */
bool result_find_named(const struct result *result, const char *name, uint32_t *node, struct error *error);

/* Returns `part` as a fraction of `whole`, or 0 of nothing. */
static inline double share_of(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)magnitude(whole) : 0;
}

/* Orders the heavier first; ties in a comparison go to the larger amount. */
int figures_order_by_cum(const struct figures *a, const struct figures *b);

/* Returns the part of cum that is not flat. */
static inline int64_t figures_below(const struct figures *figures)
{
    return figures->cum - figures->flat;
}

/* Whether the flat or the cum changed beyond noise. */
static inline bool figures_significant(const struct figures *figures)
{
    return figures->flat_significant || figures->cum_significant;
}

/* Whether neither side has any value. */
static inline bool figures_empty(const struct figures *figures)
{
    return !figures->before.flat && !figures->before.cum && !figures->after.flat && !figures->after.cum;
}

#endif
