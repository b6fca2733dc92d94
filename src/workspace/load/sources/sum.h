/* Reading several sources into one profile. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_SOURCES_SUM_H
#define PTUI_SRC_WORKSPACE_LOAD_SOURCES_SUM_H

#include "ptui/base/task.h"
#include "ptui/workspace/load/load.h"

/* Returns the sum of `count` sources, or a lone one as it is. URLs that fail get a note, unless all sources
 * do. Unless `label_key` is NULL, each sample of a sum gets a label that names its source, and
 * `*label_key` becomes that label's key. `as_runs` marks the samples for runs_settle. */
struct profile *sum_load(const char *const *sources, size_t count, const char **label_key, bool as_runs,
                         struct load_binaries binaries, struct task *task, struct error *error);

/* Fails, with the reason, unless it makes sense to subtract `base` from `subject`. */
bool sum_check_comparable(const struct profile *subject, const struct profile *base, struct error *error);

#endif
