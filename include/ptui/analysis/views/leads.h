/* What leads to a place: its cost, divided among the user's nearest lines above it. */
#ifndef PTUI_ANALYSIS_VIEWS_LEADS_H
#define PTUI_ANALYSIS_VIEWS_LEADS_H

#include "ptui/analysis/views/listing.h"

/* Each sample of the scope is in one lead. Those of the first kind alone are other samples. */
enum lead_kind {
    LEAD_CHARGED, /* a line of the user's to which --mine charges work like the row's */
    LEAD_OWN,     /* the nearest line of the user's above the scope */
    LEAD_CALLER,  /* the scope's caller, in a stack with nothing of the user's above it */
    LEAD_HIDDEN,  /* the innermost function of a stack that --mine has made one row of */
    LEAD_ROOT,    /* nothing is above the scope */
    LEAD_KINDS
};

struct lead {
    enum lead_kind kind;
    const struct routine *routine; /* NULL for the root, and for a sum of others */
    int32_t line;                  /* or 0 */
    size_t others;                 /* how many leads it is the sum of; 0 if it is one */
    struct figures figures;        /* the scope's, in these samples */
};

struct leads {
    VEC(struct lead) list;    /* by kind, then heaviest first */
    const char *charged_work; /* what the charged leads do, such as "allocation" */
};

/* Lists `most` leads of each kind, and sums the others. What is returned points into `result`, and is
 * incomplete if the task was cancelled. */
struct leads leads_find(const struct result *result, const struct listing_scope *scope, size_t most,
                        const struct task *task);

void leads_free(struct leads *leads);

#endif
