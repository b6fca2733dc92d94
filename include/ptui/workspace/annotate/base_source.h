/* The source that the base of a comparison was built from. */
#ifndef PTUI_WORKSPACE_ANNOTATE_BASE_SOURCE_H
#define PTUI_WORKSPACE_ANNOTATE_BASE_SOURCE_H

#include "ptui/analysis/engine/result.h"
#include "ptui/source/finder.h"
#include "ptui/source/snapshot.h"

/* Has the catalog's lines aligned by a diff of the snapshot with what the finder finds, unless the snapshot
 * is NULL or the catalog has one. Call it before the first query. The finder must outlast the last, and
 * queries must run on the thread that uses it. */
void base_source_attach(struct catalog *catalog, struct source_snapshot *snapshot,
                        struct source_finder *finder);

/* Returns copies of the files that hold the user's heaviest functions, as a base for later profiles. */
NEVER_NULL struct source_snapshot *base_source_keep(const struct result *result, struct source_finder *finder,
                                                    const struct task *task);

#endif
