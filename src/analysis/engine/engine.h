/* The engine's insides, shared by the files of this folder. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_ENGINE_H
#define PTUI_SRC_ANALYSIS_ENGINE_ENGINE_H

#include "analysis/catalog/grouping.h"
#include "ptui/analysis/engine/twins.h"
#include "ptui/base/idmap.h"

/* The chance of calling any change significant when nothing changed. */
#define FALSE_ALARM_RATE 0.05

struct tally {
    struct sum flat[SIDES], cum[SIDES];
    struct run_values *runs; /* NULL unless it was counted with a pool, which owns them */
};

/* Some indexes that stand together in a longer array. */
struct index_run {
    const uint32_t *items;
    size_t count;
};

enum standing {
    SAMPLE_KEPT,
    SAMPLE_FILTERED,
    SAMPLE_ELSEWHERE /* it belongs to the other side, or to neither */
};

/* One profile as the query sees it. */
struct side {
    const struct profile *profile;
    uint32_t first_sample; /* the samples of both sides are numbered in one run */
    uint32_t metric;
    double scale;       /* into the subject's unit, or to the base's total */
    int64_t *ranged;    /* in place of the profile's values, those within a range of time; or NULL */
    int64_t *scaled;    /* by sample, in place of its value times `scale`; or NULL */
    int64_t *corrected; /* by node, what corrections added to its cum; NULL if they do not apply */
    bool negated;       /* its values are stored with the other sign */
    struct sample_counter counter;
    uint8_t *standing; /* by sample */
    bool *hidden_keys; /* of labels, by the profile's string */
    uint8_t *frame_flags;
    unsigned edits; /* the flags that some filter has set */

    /* The catalog's. */
    const struct frame_table *table;
    uint32_t frame_count;
    const uint32_t *routine_of, *node_of; /* by frame */
};

struct run_side {
    size_t first, count;           /* among the runs of both sides */
    uint32_t working;              /* how many of them did any work */
    struct sample_counter counter; /* an estimate, if the side has none */
    double grain;                  /* the mean value of a sample */
    double squares;                /* the sum of the squares of its runs' shares */
};

/* All zero unless the summary knows the spread. */
struct runs {
    size_t count;
    struct run_side sides[SIDES];
    double *shares;               /* by run: of its side's work */
    double dispersion;            /* the usual relative variance between runs, beyond that of sampling */
    double flat_sizes, cum_sizes; /* of all nodes */
    struct run_pool *pool;        /* of the nodes' tallies */
    struct run_values *kept;      /* of all that the filters leave */
};

struct result {
    atomic_int holders;
    struct summary summary;
    struct side sides[SIDES];
    size_t side_count;
    uint32_t sample_count;
    struct tally *tallies; /* by node, as is the next */
    struct node_marks *marks;
    uint32_t mere_marker;                 /* the node [truncated] if it stands only in trees, else NONE */
    struct cause_row *causes;             /* by node, heaviest first */
    uint32_t *cause_starts;               /* by node, and one past the end; NULL unless result_has_causes */
    struct sum whole[SIDES], kept[SIDES]; /* of the values' magnitudes, before and after the filters */
    double noise_limit;                   /* in standard deviations */
    struct runs runs;
    VEC(struct twins) twins;

    /* The catalog's. */
    struct catalog *catalog;
    struct grouping *grouping;
    const struct routine_table *table;
    const struct routine *routines;
    const struct node *nodes;
    uint32_t routine_count, node_count;
};

/* Whether costs are split by category. */
static inline bool result_has_causes(const struct result *result)
{
    return result->summary.query.mine || meaning_is_waiting(result->summary.meaning);
}

/* Returns the side's index; NULL while none stands, and where the query's stacks are not those that it holds.
 */
static inline const struct index *index_of_side(const struct result *result, const struct side *side)
{
    const struct grouping_index *index = result->grouping->index;
    return index && !result->summary.query.filters.noinlines
               ? index->of_profile[side->table - result->table->frames]
               : NULL;
}

/* `index` is the sample's in its own profile. */
static inline const int64_t *side_values(const struct side *side, uint32_t index)
{
    return (side->ranged ? side->ranged : side->profile->values.items) + index * side->profile->metrics.count;
}

/* Whether the values that an index holds are not the side's. */
static inline bool side_has_own_values(const struct side *side)
{
    return side->ranged || side->scaled;
}

static inline void sum_add(struct sum *sum, struct sum weight)
{
    sum->value += weight.value;
    sum->count += weight.count;
}

/* Adds what each run gave to another tally, if that is known, or with a `sign` of -1 takes it away. */
void tally_add_runs(struct tally *tally, const struct run_values *other, int sign);

/* Leaves out what each run gave, so it takes no memory. */
static inline void tally_add_sums(struct tally *tally, const struct tally *other)
{
    for (size_t side = 0; side < SIDES; side++) {
        sum_add(&tally->flat[side], other->flat[side]);
        sum_add(&tally->cum[side], other->cum[side]);
    }
}

static inline void tally_add(struct tally *tally, const struct tally *other)
{
    tally_add_sums(tally, other);
    if (other->runs)
        tally_add_runs(tally, other->runs, 1);
}

/* Returns the locations of a sample's stack, leaf first. */
static inline struct index_run stack_of(const struct profile *profile, uint32_t sample)
{
    const uint32_t *starts = profile->stack_starts.items + sample;
    return starts[0] == starts[1]
               ? (struct index_run){0}
               : (struct index_run){profile->stacks.items + starts[0], starts[1] - starts[0]};
}

static inline uint32_t side_own_frame(const struct side *side, enum own_frame frame)
{
    return (uint32_t)side->profile->frames.count + frame;
}

static inline bool side_is_own_frame(const struct side *side, uint32_t frame)
{
    return frame >= side->profile->frames.count;
}

static inline uint32_t side_node_at(const struct side *side, uint32_t location)
{
    return side->node_of[side->profile->frame_starts.items[location]];
}

static inline int32_t side_line(const struct side *side, uint32_t frame)
{
    return side_is_own_frame(side, frame) ? 0 : side->profile->frames.items[frame].line;
}

static inline uint64_t side_address(const struct side *side, uint32_t frame)
{
    const struct profile *profile = side->profile;
    return side_is_own_frame(side, frame)
               ? 0
               : profile->locations.items[profile->frames.items[frame].location].address;
}

static inline const struct routine *side_routine(const struct result *result, const struct side *side,
                                                 uint32_t frame)
{
    return &result->routines[side->routine_of[frame]];
}

/* Whether `inner` is inlined, perhaps through frames that are hidden, into `outer`, the next in its stack. */
static inline bool side_frames_share_call(const struct side *side, uint32_t inner, uint32_t outer)
{
    const struct frame *frames = side->profile->frames.items;
    return outer > inner && !side_is_own_frame(side, outer) &&
           frames[inner].location == frames[outer].location;
}

/* Returns a bound on the frames of a stack, with those that ptui adds and one that is written in advance. */
static inline size_t side_deepest(const struct side *side)
{
    const struct frame_table *table = side->table;
    return side->profile->deepest + table->root_tags + table->leaf_tags + table->inference.longest +
           OWN_FRAME_COUNT + 1;
}

static inline bool side_keeps_all(const struct side *side)
{
    const uint32_t count = profile_sample_count(side->profile);
    return !memchr(side->standing, SAMPLE_FILTERED, count) &&
           !memchr(side->standing, SAMPLE_ELSEWHERE, count);
}

static inline bool side_is_cut(const struct side *side, uint32_t sample)
{
    return side->profile->truncation.samples && side->profile->truncation.samples[sample];
}

/* Returns the frames that were inferred above a sample's stack, innermost first. */
static inline struct index_run side_inferred_frames(const struct side *side, uint32_t sample)
{
    const struct inference *inference = &side->table->inference;
    if (!inference->run_of || inference->run_of[sample] == NONE || !inference->frames.count)
        return (struct index_run){0};
    const uint32_t *starts = inference->run_starts.items + inference->run_of[sample];
    return (struct index_run){inference->frames.items + starts[0], starts[1] - starts[0]};
}

/* Whether what a location becomes can depend on the rest of its sample. */
static inline bool side_edits_by_sample(const struct side *side)
{
    return side->table->tag_frames || side->edits & (FRAME_STARTS | FRAME_ENDS);
}

/* Whether the routine is in the place. With a name, `in_its_file` asks for the place's file as well. */
bool place_holds(const struct place *place, const struct routine *routine, bool in_its_file);

/* Adds to the summary's notes. `id` must be a constant. */
PRINTF_LIKE(3, 4) void result_note(struct result *result, const char *id, const char *format, ...);

/* The steps of result_compute, in order. */

/* Chooses the metric, and the samples of each side. */
bool sides_choose(struct result *result, const struct task *task, struct error *error);

/* Both mark the samples that the filters drop, and the labels or frames that they hide. */
bool filter_labels(struct result *result, struct error *error);
bool filter_frames(struct result *result, const struct task *task, struct error *error);

/* Drops the waits whose bearing the query leaves out. */
void filter_bearings(struct result *result);

/* Counts the operations that the filters leave, and brings the subject to the base's work. */
void work_apply(struct result *result);

/* Fails unless the largest sum that can arise fits, as sums are not checked one by one. */
bool sides_check_sums(const struct result *result, struct error *error);

/* Counts the runs, and brings the subject to the base's number of them if nothing else scales it. */
void runs_choose(struct result *result);

/* Adds up every node's flat and cum. */
void totals_add_up(struct result *result, const struct task *task);

/* Corrects the cums that estimated stacks give. */
void corrections_apply(struct result *result);

/* Adds them up again run by run, if the spread is to be known. */
void runs_add_up(struct result *result, const struct task *task);

/* Adds up the cut stacks, and marks the nodes that they may have lost. */
void truncation_add_up(struct result *result, const struct task *task);

/* Splits each node by category, if result_has_causes. */
void causes_add_up(struct result *result, const struct task *task);

/* Sets the totals of the summary, and the limit of noise. */
void figures_summarize(struct result *result);

/* Finds the functions that were renamed or inlined. */
void twins_find(struct result *result, const struct task *task);

/* Parts of those steps. */

/* Returns what the correction adds under the query. */
int64_t side_correction_value(const struct side *side, const struct call_correction *correction);

/* Gives the sides the values within the query's ranges of time, and sets the summary's durations. */
bool ranges_apply(struct result *result, const struct task *task, struct error *error);

/* Returns the frame that stands, under --mine, for a sample's stack that has none of the user's. */
uint32_t sample_background(const struct result *result, const struct side *side, uint32_t sample);

/* Returns what a sample's leaf was doing or waiting for, as an index of the table's categories. */
uint32_t sample_category(const struct result *result, const struct side *side, uint32_t sample);

/* Gives the standing `otherwise` to the kept samples that the choice does not hold for. */
void side_keep_choice(struct side *side, const struct label_choice *choice, enum standing otherwise);

/* Whether the sides are benchmarks that ran for a set time, and their operations are not known. */
bool work_differs(const struct summary *summary);

/* Multiplies the side's values by `scale` and, unless that is NULL, each by its own factor. What rounding
 * takes from one value goes to the next, so that small counts keep their sum. */
void side_scale(struct side *side, double scale, const double *factors);

/* Returns the factor that brings the subject's total of a metric to the base's. */
double sides_normal_scale(const struct result *result, uint32_t metric);

/* Returns the side's counter or, for a heap, one that estimates its samples. */
struct sample_counter side_sample_estimate(const struct side *side);

/* Whether chance explains so large a change less often than the margin allows. */
bool margin_is_passed(struct margin margin, int64_t change);

/* Turns sums into what is shown: means, changes and their significance. */
struct figures figures_of(const struct result *result, const struct tally *tally);

/* If lines have moved, marks a line's figures so: nothing of them is then significant. */
static inline void figures_set_moved(struct figures *figures, bool has_moved)
{
    if (has_moved)
        *figures = (struct figures){figures->flat,   figures->cum,     figures->before,    figures->after,
                                    figures->summed, figures->samples, .lines_moved = true};
}

/* Returns figures_of for a part of a node, or all of it. */
static inline struct figures figures_of_node(const struct result *result, uint32_t node,
                                             const struct tally *tally)
{
    struct figures figures = figures_of(result, tally);
    figures_set_moved(&figures, node != NONE && result->nodes[node].lines_moved);
    return figures;
}

#endif
