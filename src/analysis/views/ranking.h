/* Putting rows in order. */
#ifndef PTUI_SRC_ANALYSIS_VIEWS_RANKING_H
#define PTUI_SRC_ANALYSIS_VIEWS_RANKING_H

#include "analysis/engine/engine.h"

/* A node that may become a row. */
struct candidate {
    uint64_t size;
    uint32_t node;
};

typedef VEC(struct candidate) candidate_list;

/* Sorts candidates of different nodes: the largest first, then by label. */
void ranking_sort(candidate_list *candidates, const struct result *result);

#endif
