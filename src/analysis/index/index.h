/* For each node, the samples that have it.
 *
 * The samples are sorted by stack, so those that pass through one branch of the call tree are one range. A
 * node's cum is then a few differences of a prefix sum over the kept samples' values. The order is cut into
 * blocks, whose prefix sums stay in the cache and whose ranges need only 16 bits for each end. */
#ifndef PTUI_SRC_ANALYSIS_INDEX_INDEX_H
#define PTUI_SRC_ANALYSIS_INDEX_INDEX_H

#include "ptui/base/task.h"
#include "ptui/base/vec.h"
#include "subtotal.h"

enum { INDEX_BLOCK_SIZE = UINT16_MAX };

/* An entry is a node, shifted, and how it stands in a stack. A node's outermost frame is no repeat, so its
 * two lists without that flag hold each of its samples once. */
enum { ENTRY_INLINED = 1, ENTRY_REPEAT = 2, ENTRY_SHIFT = 2 };

/* Places in a block, up to but not including `end`. */
struct index_range {
    uint16_t start, end;
};

struct index_list {
    uint32_t entry;
    uint32_t end; /* in the block's ranges; it starts where the list before it ends */
};

struct index_block {
    uint32_t first, count;        /* in the index's places */
    VEC(struct index_list) lists; /* by entry, but those with ENTRY_REPEAT last */
    size_t first_repeat;
    struct index_range *ranges;
};

/* The outline of a sample's path in the tree of the whole program. */
struct index_path {
    uint16_t shared; /* the steps that it has in common with the path before it */
    uint16_t length;
};

/* Reading in order is several times as fast as looking samples up, so these are all by place, end to end. */
struct index {
    uint32_t *order, *leaves;
    int64_t *values;          /* then by metric */
    struct index_path *paths; /* NULL if one is too long */
    bool has_negatives;       /* among the values */
    VEC(struct index_block) blocks;
    VEC(struct subtotal) unfiltered; /* of the first few metrics, ready for when the user turns to one */
};

struct index_builder;

/* Starts on the leaves and blocks of an index that has its order. A block holds `block_size` samples, at most
 * INDEX_BLOCK_SIZE. */
struct index_builder *index_begin(struct index *index, size_t node_count, uint32_t block_size,
                                  size_t sample_count);

/* Adds the next sample of the order, given the entries of its frames, leaf first and without ENTRY_REPEAT. */
void index_add(struct index_builder *builder, const uint32_t *entries, size_t depth);

/* Ends the last block, and frees the builder. */
void index_end(struct index_builder *builder);

/* Adds each list's sum to `sums`, by entry. `prefix` has, for each place and one past the last, the sum
 * before it. */
void index_block_sum(const struct index_block *block, const uint64_t *prefix, uint64_t *sums);

/* Sets `counts`, by place, to the number of the block's ranges that hold it, among the lists from
 * `first_list` on whose nodes are marked. `counts` has room for one more. */
void index_block_count(const struct index_block *block, size_t first_list, const bool *nodes,
                       uint32_t *counts);

/* Sets `found`, by sample, for those that have one of the marked `nodes`. */
void index_find_samples(const struct index *index, const bool *nodes, size_t node_count, bool *found);

/* NULL passes. */
void index_free(struct index *index);

#endif
