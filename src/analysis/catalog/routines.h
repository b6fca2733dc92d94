/* From frames to routines: those that the profiles record, those made of labels, and ptui's own. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_ROUTINES_H
#define PTUI_SRC_ANALYSIS_CATALOG_ROUTINES_H

#include "table.h"

/* Returns a table with one holder; `base` may be NULL. NULL if the user's pattern is bad or the task was
 * cancelled. */
struct routine_table *routine_table_build(const struct profile *subject, const struct profile *base,
                                          const struct query *query, const struct task *task,
                                          struct error *error);

/* Whether the query would get the same table. */
bool routine_table_serves(const struct routine_table *table, const struct query *query);

/* Drops a holder; the last frees it. */
void routine_table_release(struct routine_table *table);

#endif
