/* What keeps a comparison from being read line by line. */
#ifndef PTUI_ANALYSIS_VIEWS_LINE_DOUBTS_H
#define PTUI_ANALYSIS_VIEWS_LINE_DOUBTS_H

#include "ptui/analysis/catalog/lining.h"
#include "ptui/analysis/engine/result.h"

struct line_doubt {
    uint32_t node; /* the heaviest that it concerns, or NONE */
    struct lining lining;
};

struct line_doubts {
    struct line_doubt moved; /* its lines cannot be shown to line up */
    size_t moved_functions;
    struct line_doubt unaligned; /* the base's source was given, but is of no use; misfits come first */
};

/* Whether the result has rows by line to compare, or the base's source to do it with. */
bool result_compares_lines(const struct result *result);

/* Looks at the rows that have `least_share` of a side: all if they are lines, and else the user's. */
struct line_doubts line_doubts_find(const struct result *result, double least_share, const struct task *task);

#endif
