/* The engine's insides, shared by the files of this folder. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_H
#define PTUI_SRC_ANALYSIS_ENGINE_H

#include "ptui/analysis/analysis.h"
#include "ptui/base/idmap.h"

enum { AFTER, BEFORE, SIDES };

/* A value, and the number of samples that make it up. */
struct sum {
    int64_t value, count;
};

struct tally {
    struct sum flat[SIDES], cum[SIDES];
};

/* Frames that ptui adds. They are numbered after the profile's own. */
enum own_frame { FRAME_NO_STACK, OWN_FRAME_COUNT };

enum frame_flag { FRAME_INLINED = 1 };

/* One profile as the query sees it. */
struct side {
    const struct profile *profile;
    uint32_t first_sample; /* the samples of both sides are numbered in one run */
    uint32_t metric;
    double scale; /* into the subject's unit */
    struct sample_counter counter;
    uint32_t frame_count;
    uint32_t *routine_of, *node_of; /* by frame */
    uint8_t *frame_flags;
};

struct analysis {
    atomic_int holders;
    struct summary summary;
    struct side sides[SIDES];
    size_t side_count;
    uint32_t sample_count;
    struct intern strings; /* so that equal text in routines and nodes is the same pointer */
    VEC(struct routine) routines;
    VEC(struct node) nodes;
    struct tally *tallies; /* by node */
    uint32_t all_node;
    bool has_aliases;
    struct sum kept[SIDES]; /* of the values' magnitudes */
};

static inline void sum_add(struct sum *sum, struct sum weight)
{
    sum->value += weight.value;
    sum->count += weight.count;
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

/* Gives every frame of both sides its routine. */
void routines_build(struct analysis *analysis);

/* Gives every frame of both sides its node. */
void nodes_build(struct analysis *analysis);

/* Adds up every node's flat and cum. */
void totals_add_up(struct analysis *analysis, const struct task *task);

struct figures figures_of(const struct analysis *analysis, const struct tally *tally);

/* A pass over the samples that have a value, with each one's stack expanded into frames. */
struct scan {
    const struct analysis *analysis;
    const struct task *task;
    uint32_t next, end;
    uint8_t *wanted_locations[SIDES]; /* NULL for all */

    uint32_t sample;
    size_t side_index;
    const struct side *side;
    struct sum weight;
    uint32_t *frames; /* leaf first; never empty */
    size_t depth;
};

/* A figure that counts each sample once. */
struct counter {
    struct tally tally;
    uint32_t last_sample; /* plus one */
};

void scan_begin(struct scan *scan, const struct analysis *analysis, const struct task *task);

/* Lets the scan skip samples that have no frame for which `wanted` holds. It may still give some. */
void scan_narrow(struct scan *scan, bool (*wanted)(const void *context, size_t side, uint32_t frame),
                 const void *context);

/* Moves to the next sample; false at the end, or when the task is cancelled. */
bool scan_next(struct scan *scan);

/* Moves to a sample that an earlier scan gave. */
void scan_jump(struct scan *scan, uint32_t sample);

void scan_end(struct scan *scan);

/* Adds the scan's sample to the counter's cum unless it is there already, and to its flat at a leaf. */
static inline void counter_add(struct counter *counter, const struct scan *scan, bool is_leaf)
{
    if (is_leaf)
        sum_add(&counter->tally.flat[scan->side_index], scan->weight);
    if (counter->last_sample != scan->sample + 1)
        sum_add(&counter->tally.cum[scan->side_index], scan->weight);
    counter->last_sample = scan->sample + 1;
}

#endif
