/* From frames to the rows of one granularity. A grouping is constant once built, but for gaining its index.
 */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_GROUPING_H
#define PTUI_SRC_ANALYSIS_CATALOG_GROUPING_H

#include "analysis/index/index.h"
#include "table.h"

struct grouping_index {
    struct index *of_profile[SIDES];
    uint32_t *nodes_by_label;
};

struct grouping {
    atomic_int holders;
    struct routine_table *table;
    enum granularity granularity;
    bool show_columns;
    struct intern labels; /* those that are not among the table's strings */
    VEC(struct node) nodes;
    uint32_t *node_of[SIDES]; /* by profile, then by frame */
    bool has_aliases;
    atomic_bool index_is_claimed; /* it stands or is being built */
    _Atomic(struct grouping_index *) index;
};

enum { ALL_NODE = 0 };

/* Orders two nodes alphabetically, and those of one label by their numbers. */
static inline int nodes_order_by_label(const struct node *nodes, uint32_t a, uint32_t b)
{
    const int order = strcmp(nodes[a].label, nodes[b].label);
    return order ? order : ORDER(a, b);
}

/* Returns a grouping with one holder. It takes over the caller's hold on the table. */
NEVER_NULL struct grouping *grouping_build(struct routine_table *table, const struct query *query);

/* Whether the query would get the same grouping. */
bool grouping_serves(const struct grouping *grouping, const struct query *query);

/* Drops a holder; the last frees it. Both let NULL pass. */
void grouping_release(struct grouping *grouping);
void grouping_index_free(struct grouping_index *index);

#endif
