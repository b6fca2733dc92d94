/* The engine's way into a catalog. */
#ifndef PTUI_SRC_ANALYSIS_CATALOG_LOOKUP_H
#define PTUI_SRC_ANALYSIS_CATALOG_LOOKUP_H

#include "grouping.h"

struct catalog;

/* Returns the subject for AFTER, and for BEFORE the base or NULL. */
const struct profile *catalog_profile(const struct catalog *catalog, size_t side);

/* Returns the query's grouping for the caller to release, building what the catalog lacks of it.
 * NULL as from routine_table_build. */
struct grouping *catalog_grouping(struct catalog *catalog, const struct query *query, const struct task *task,
                                  struct error *error);

#endif
