/* A row may stand for several functions: a template's instances, or the namesakes of a pprof file. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_RECURSION_H
#define PTUI_SRC_ANALYSIS_CATALOG_RECURSION_H

#include "table.h"

/* Whether two routines of one row may be different code, so that one's calling the other is no recursion. */
bool routines_may_differ(const struct routine *a, const struct routine *b);

/* Clears the mark in `doubted`, by node, of each that has one and the same function twice in some stack. */
void recursion_confirm(const struct routine_table *table, size_t side, const uint32_t *node_of,
                       bool *doubted);

#endif
