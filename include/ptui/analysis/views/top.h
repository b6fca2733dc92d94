/* The nodes as a sorted table. */
#ifndef PTUI_ANALYSIS_VIEWS_TOP_H
#define PTUI_ANALYSIS_VIEWS_TOP_H

#include "ptui/analysis/engine/result.h"

enum top_key {
    TOP_FLAT,
    TOP_CUM,
    TOP_NAME,
    TOP_PROMINENCE, /* a blend that keeps both hot leaves and their callers in a trimmed graph */
};

/* Which of a row's figures to go by. */
enum top_part { PART_SHOWN, PART_BEFORE, PART_AFTER, PART_SUMMED };

struct top_sort {
    enum top_key key; /* figures go by size, largest first; names alphabetically */
    bool reversed;
    enum top_part part;
    size_t column; /* of a metric_table; past its last to go by name */
    /* For the changes of a comparison. */
    bool relative;   /* each against its own earlier value: new rows first, and those that are gone last */
    bool by_growth;  /* with their signs, so that what shrank comes last */
    bool noise_last; /* those within sampling noise follow the others, also when reversed */
};

struct trim {
    double node_fraction; /* drop rows whose cum is under this share; 0 drops none */
    size_t node_count;    /* keep so many rows; 0 keeps all */
    double edge_fraction;
    bool drops_unchanged; /* rows of a comparison, as pprof does */
    bool keeps_truncated; /* the row [truncated], which pprof lacks, even without --reattach */
};

/* Returns what the query asks to trim, and `usual` where it is silent. */
struct trim trim_of_query(const struct query *query, struct trim usual);

struct top_row {
    uint32_t node;
    int64_t running_flat; /* of this row and those above it */
};

struct top {
    VEC(struct top_row) rows;
    int64_t shown_flat;
    size_t too_small; /* rows dropped for having less than... */
    int64_t cutoff;
    size_t too_many; /* rows dropped by the count */
};

/* Returns the size under which trimming drops a figure: `fraction` of the cum of `whole`, a node. */
int64_t result_cutoff(const struct result *result, uint32_t whole, double fraction);

/* Returns the flat and cum of that part. */
struct cost figures_part(const struct figures *figures, enum top_part part);

/* Returns a number by which a row sorts before those with less, or after them if the sort is reversed. */
uint64_t top_rank(const struct figures *figures, struct top_sort sort);

/* Returns the nodes that have a value and survive `trim`, in order. */
struct top top_build(const struct result *result, struct top_sort sort, struct trim trim);
void top_free(struct top *top);

/* Returns the nodes that are marked in `is_row`, in the order of the caller's own `sizes`. Both are by node.
 */
struct top top_of_sizes(const struct result *result, const bool *is_row, const uint64_t *sizes,
                        bool reversed);

/* Leaves out of the running flats each row whose node is not `chosen`. */
void top_sum_chosen(struct top *top, const struct result *result, const bool *chosen);

#endif
