/* Filters made by pointing, as the patterns that a command line can take. */
#ifndef PTUI_SRC_REPORT_COMMAND_PICKS_H
#define PTUI_SRC_REPORT_COMMAND_PICKS_H

#include "ptui/analysis/engine/result.h"
#include "ptui/base/arena.h"

/* Returns the result's query with patterns, kept in `arena`, in place of its picks. If that query gives other
 * figures, `inexact` gets a list of the picks that may be the cause. */
struct query picks_as_patterns(const struct result *result, struct arena *arena, struct buffer *inexact,
                               const struct task *task);

#endif
