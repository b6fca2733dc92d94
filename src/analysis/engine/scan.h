/* Passes over the samples. Every figure gets its weights and stacks here, which is why all agree. */
#ifndef PTUI_SRC_ANALYSIS_ENGINE_SCAN_H
#define PTUI_SRC_ANALYSIS_ENGINE_SCAN_H

#include "runs.h"

struct weight {
    struct sum sum;
    size_t side;
};

static inline size_t sample_side(const struct result *result, uint32_t sample)
{
    return result->side_count > 1 && sample >= result->sides[BEFORE].first_sample ? BEFORE : AFTER;
}

/* Returns the weight of a sample that has these values. */
static inline struct sum side_weight(const struct side *side, const int64_t *values)
{
    struct sum sum = {values[side->metric], 0};
    if (side->scale != 1)
        (void)unit_scale(values[side->metric], side->scale, &sum.value); /* the total was seen to fit */
    if (side->counter.metric != NONE)
        sum.count = values[side->counter.metric];
    if (side->counter.divisor > 1)
        sum.count /= side->counter.divisor;
    return side->negated ? (struct sum){-sum.value, -sum.count} : sum;
}

/* `index` is the sample's in its own profile. */
static inline struct sum side_sample_weight(const struct side *side, uint32_t index)
{
    struct sum sum = side_weight(side, side_values(side, index));
    if (side->scaled)
        sum.value = side->scaled[index];
    return sum;
}

/* The same for the sample at a place in the side's index, whose own copy of the values is faster to read. */
static inline struct sum side_placed_weight(const struct side *side, const struct index *index, size_t place)
{
    return side_has_own_values(side)
               ? side_sample_weight(side, index->order[place])
               : side_weight(side, index->values + place * side->profile->metrics.count);
}

/* A pass over the samples that have a value, with each one's stack expanded into frames. */
struct scan {
    const struct result *result;
    const struct task *task;
    uint32_t *samples;             /* those to give, of the subject first; NULL for all, by number */
    uint32_t next, end;            /* in `samples`, if there are any */
    bool *wanted_locations[SIDES]; /* NULL for all */

    /* For the caller to set, once the scan has begun and before it is narrowed. */
    bool with_zeros, with_filtered, without_stacks;
    struct run_pool *pool; /* for counters to keep the runs apart */
    bool marks_truncated;  /* with [truncated], even without --reattach */
    bool
        abridges; /* a narrowed stack may lack the frames that are neither wanted nor called by one that is */

    /* The sample that the scan is at. */
    uint32_t sample;
    size_t side_index;
    const struct side *side;
    struct sum weight;
    uint32_t *frames; /* leaf first; never empty */
    size_t depth;
};

/* Begins a scan of both sides, which scan_end must end. */
void scan_begin(struct scan *scan, const struct result *result, const struct task *task);

/* The same for one side. */
void scan_begin_side(struct scan *scan, const struct result *result, size_t side, const struct task *task);

/* Lets the scan skip samples that have no frame for which `wanted` holds. It may still give some. */
void scan_narrow(struct scan *scan, bool (*wanted)(const void *context, size_t side, uint32_t frame),
                 const void *context);

/* Narrows a scan of both sides to the stacks that were cut. */
void scan_only_truncated(struct scan *scan);

/* Narrows a scan of one side to the samples that are kept. False, with no change, if there are more than
 * `most`. */
bool scan_only_kept(struct scan *scan, size_t most);

/* Puts stacks that begin alike side by side, where that is worth its time. For a scan of both sides. */
void scan_sort(struct scan *scan, bool from_leaf);

/* Divides the samples of `whole` among the cores, and calls `run` on a scan of each part, side by side.
 * Returns the number of parts, which are in the samples' order. */
size_t scan_in_parts(const struct scan *whole, void (*run)(void *context, size_t part, struct scan *scan),
                     void *context);

/* Moves to the next sample; false at the end, or when the task is cancelled. */
bool scan_next(struct scan *scan);

/* Moves to a sample, and sets everything but its stack. */
static inline void scan_move(struct scan *scan, uint32_t sample)
{
    scan->sample = sample;
    scan->side_index = sample_side(scan->result, sample);
    scan->side = &scan->result->sides[scan->side_index];
    scan->weight = side_sample_weight(scan->side, sample - scan->side->first_sample);
}

/* Sets the frames of a scan that is without stacks. */
void scan_expand(struct scan *scan);

/* Returns the first frame that scan_expand would give, which is mostly less work. */
uint32_t scan_leaf(struct scan *scan);

void scan_end(struct scan *scan);

/* Returns the sample's index in its own profile. */
static inline uint32_t scan_index(const struct scan *scan)
{
    return scan->sample - scan->side->first_sample;
}

static inline uint32_t scan_label_set(const struct scan *scan)
{
    return scan->side->profile->label_sets.items[scan_index(scan)];
}

/* Returns the locations of the sample's stack as it was recorded. */
static inline struct index_run scan_locations(const struct scan *scan)
{
    return stack_of(scan->side->profile, scan_index(scan));
}

/* Sets `found`, by the side's own index, for each sample that was recorded with one of the marked `frames`.
 * It may do so for ptui's own frames too. */
void side_find_samples(const struct result *result, size_t side, const bool *frames, bool *found,
                       const struct task *task);

/* Returns the nodes of the marked `frames`, for the caller to free; NULL if one has an unmarked frame too.
 * Only the frames that an index holds count. */
bool *side_whole_nodes(const struct result *result, const struct side *side, const bool *frames);

/* A figure that counts each sample once. */
struct counter {
    struct tally tally;
    uint32_t last_sample; /* plus one */
};

/* Adds the scan's sample to the counter's cum unless it is there already, and to its flat at a leaf. */
static inline void counter_add(struct counter *counter, const struct scan *scan, bool is_leaf)
{
    if (is_leaf)
        sum_add(&counter->tally.flat[scan->side_index], scan->weight);
    if (counter->last_sample != scan->sample + 1)
        sum_add(&counter->tally.cum[scan->side_index], scan->weight);
    tally_count_run(scan->pool, &counter->tally, scan->sample, scan->weight, is_leaf,
                    counter->last_sample != scan->sample + 1);
    counter->last_sample = scan->sample + 1;
}

#endif
