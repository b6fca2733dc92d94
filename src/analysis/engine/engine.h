/* The engine's insides, shared by the files of this folder. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_ENGINE_H
#define PTUI_SRC_ANALYSIS_ENGINE_ENGINE_H

#include "ptui/analysis/engine/causes.h"
#include "ptui/analysis/views/top.h"
#include "ptui/base/idmap.h"

enum { AFTER, BEFORE, SIDES };

/* A value, and the number of samples that make it up. */
struct sum {
    int64_t value, count;
};

struct tally {
    struct sum flat[SIDES], cum[SIDES];
};

/* Some indexes that stand together in a longer array. */
struct index_run {
    const uint32_t *items;
    size_t count;
};

/* Frames that ptui adds. They are numbered after those of the profile, and before any that a query makes. */
enum own_frame { FRAME_NO_STACK, FRAME_ALL_HIDDEN, FRAME_TRUNCATED, OWN_FRAME_COUNT };

enum frame_flag { FRAME_INLINED = 1, FRAME_HIDDEN = 2, FRAME_STARTS = 4, FRAME_ENDS = 8 };

enum standing {
    SAMPLE_KEPT,
    SAMPLE_FILTERED,
    SAMPLE_ELSEWHERE /* it belongs to the other side, or to neither */
};

/* What --mine and the reasons for waiting need to know of a routine. */
struct role {
    enum cause cause;
    enum wait wait;
    uint32_t library;             /* a category, or NONE */
    uint32_t background;          /* the frame for a stack that starts here and has none of the user's */
    bool is_plumbing, is_unknown; /* it waits or unlocks on behalf of its caller */
};

/* The callers that cut stacks are given. */
struct inference {
    uint32_t *run_of;             /* by sample; NULL unless stacks are reattached */
    index_vec run_starts, frames; /* innermost first */
    size_t longest;
};

/* One profile as the query sees it. */
struct side {
    const struct profile *profile;
    uint32_t first_sample; /* the samples of both sides are numbered in one run */
    uint32_t metric;
    double scale; /* into the subject's unit, or to the base's total */
    bool negated; /* its values are stored with the other sign */
    struct sample_counter counter;
    uint32_t frame_count;
    index_vec routine_of; /* by frame, as are the next two */
    uint32_t *node_of;
    uint8_t *frame_flags;
    unsigned edits;    /* the flags that some filter has set */
    uint8_t *standing; /* by sample */
    bool *hidden_keys; /* of labels, by the profile's string */
    size_t root_tags, leaf_tags;
    uint32_t *tag_frames; /* by set of labels: the root tags' frames, then the leaf tags', outermost first */
    struct inference inference;
    uint32_t background_of_cause[CAUSE_NONE + 1]; /* frames, with --mine */
};

struct catalog {
    atomic_int holders;
    struct profile *subject, *base;
};

struct result {
    atomic_int holders;
    struct catalog *catalog;
    struct summary summary;
    struct side sides[SIDES];
    size_t side_count;
    uint32_t sample_count;
    struct intern strings; /* so that equal text in routines and nodes is the same pointer */
    VEC(struct routine) routines;
    size_t first_base_routine;
    VEC(struct node) nodes;
    struct tally *tallies; /* by node */
    uint32_t all_node;
    uint32_t mere_marker; /* the node [truncated] if it stands only in trees, else NONE */
    bool has_aliases;

    VEC(struct role) roles; /* by routine, as far as they were recorded; none unless causes are wanted */
    VEC(struct category) categories;
    VEC(struct cause_row) causes;         /* by node, heaviest first */
    struct sum whole[SIDES], kept[SIDES]; /* of the values' magnitudes, before and after the filters */
    double noise_limit;                   /* in standard deviations */
};

static inline void sum_add(struct sum *sum, struct sum weight)
{
    sum->value += weight.value;
    sum->count += weight.count;
}

static inline void tally_add(struct tally *tally, const struct tally *other)
{
    for (size_t side = 0; side < SIDES; side++) {
        sum_add(&tally->flat[side], other->flat[side]);
        sum_add(&tally->cum[side], other->cum[side]);
    }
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
    return &result->routines.items[side->routine_of.items[frame]];
}

/* Whether `inner` is inlined, perhaps through frames that are hidden, into `outer`, the next in its stack. */
static inline bool side_frames_share_call(const struct side *side, uint32_t inner, uint32_t outer)
{
    const struct frame *frames = side->profile->frames.items;
    return outer > inner && !side_is_own_frame(side, outer) &&
           frames[inner].location == frames[outer].location;
}

static inline bool side_is_cut(const struct side *side, uint32_t sample)
{
    return side->profile->truncation.samples && side->profile->truncation.samples[sample];
}

/* Returns the frames that were inferred above a sample's stack, innermost first. */
static inline struct index_run side_inferred_frames(const struct side *side, uint32_t sample)
{
    const struct inference *inference = &side->inference;
    if (!inference->run_of || inference->run_of[sample] == NONE || !inference->frames.count)
        return (struct index_run){0};
    const uint32_t *starts = inference->run_starts.items + inference->run_of[sample];
    return (struct index_run){inference->frames.items + starts[0], starts[1] - starts[0]};
}

/* Gives the side a frame of ptui's own. Only while routines are being built. */
static inline uint32_t side_add_frame(struct side *side, uint32_t routine)
{
    vec_push(&side->routine_of, routine);
    return (uint32_t)side->routine_of.count - 1;
}

/* Whether what a location becomes can depend on the rest of its sample. */
static inline bool side_edits_by_sample(const struct side *side)
{
    return side->tag_frames || side->edits & (FRAME_STARTS | FRAME_ENDS);
}

/* Whether the routine is in the place. With a name, `in_its_file` asks for the place's file as well. */
bool place_holds(const struct place *place, const struct routine *routine, bool in_its_file);

/* Adds to the summary's notes. `id` must be a constant. */
PRINTF_LIKE(3, 4) void result_note(struct result *result, const char *id, const char *format, ...);

/* The steps of result_compute, in order. */

/* Chooses the metric, and the samples of each side. */
bool sides_choose(struct result *result, struct error *error);

/* Gives every frame of both sides its routine. */
bool routines_build(struct result *result, const struct task *task, struct error *error);

/* Both mark the samples that the filters drop, and the labels or frames that they hide. */
bool filter_labels(struct result *result, struct error *error);
bool filter_frames(struct result *result, const struct task *task, struct error *error);

/* Gives every frame of both sides its node. */
void nodes_build(struct result *result);

/* Adds up every node's flat and cum. */
void totals_add_up(struct result *result, const struct task *task);

/* Whether the summary counts a node's repeating. Interpreters and wrappers repeat in code that never
 * recurses, so only the user's functions count, if any are known. */
bool totals_count_recursion_of(const struct result *result, uint32_t node);

/* Adds up the cut stacks, and marks the nodes that they may have lost. */
void truncation_add_up(struct result *result, const struct task *task);

/* Splits each node by category, if the result has categories. */
void causes_add_up(struct result *result, const struct task *task);

/* Sets the totals of the summary, and the limit of noise. */
void figures_summarize(struct result *result);

/* Parts of routines_build. */

/* Adds a routine of ptui's own, and returns its index. */
uint32_t routine_add_own(struct result *result, const char *name);

/* Gives the side's routines their roles, and the result their categories. */
void roles_assign(struct result *result, struct side *side, const struct origins *origins);

/* Fills in the side's inference. */
void truncation_infer(struct side *side, const struct task *task);

/* Returns the frame that stands, under --mine, for a sample's stack that has none of the user's. */
uint32_t roles_background(const struct result *result, const struct side *side, uint32_t sample);

/* Returns what a sample's leaf was doing or waiting for, as an index of `categories`. */
uint32_t roles_category(const struct result *result, const struct side *side, uint32_t sample);

/* Gives the standing `otherwise` to the kept samples that the choice does not hold for. */
void side_keep_choice(struct side *side, const struct label_choice *choice, enum standing otherwise);

/* Returns the factor that brings the subject's total of a metric to the base's. */
double sides_normal_scale(const struct result *result, uint32_t metric);

/* A node that may become a row of a top. */
struct candidate {
    uint64_t size;
    const char *label;
    uint32_t node;
};

typedef VEC(struct candidate) candidate_list;

/* Sorts the candidates into the rows of `top`, at `most` so many unless that is 0, and frees them. */
void top_fill(struct top *top, const struct result *result, candidate_list *candidates, bool reversed,
              size_t most);

/* Turns sums into what is shown: means, changes and their significance. */
struct figures figures_of(const struct result *result, const struct tally *tally);

#endif
