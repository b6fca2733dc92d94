/* How figures stand to each other. */
#ifndef PTUI_ANALYSIS_VIEWS_PROPORTIONS_H
#define PTUI_ANALYSIS_VIEWS_PROPORTIONS_H

#include "ptui/analysis/engine/result.h"

/* Returns how much a comparison's total, before filters, has grown. */
int64_t summary_change(const struct summary *summary);

/* Returns that as a fraction of the total before. */
double summary_relative_change(const struct summary *summary);

/* Whether at least half of the cum, or of its change, is flat. */
bool figures_are_mostly_flat(const struct figures *figures);

/* Returns a change as a fraction of the value before it, which is infinite for a change from nothing. */
double relative_change(int64_t before, int64_t after);

/* Whether a line or an instruction has at least a hundredth of its function's cum. */
bool figures_are_notable(const struct figures *part, const struct figures *whole);

/* Whether the parts' cums add up to more than the whole's, as under recursion. False in a comparison. */
bool figures_overlap(const struct figures *const *parts, size_t count, const struct figures *whole);

/* Returns `preferred` if it has both a flat and a cum beyond that, else the node where the smaller of the two
 * is largest. If no node has both, `preferred` again. */
uint32_t result_example_of_cum(const struct result *result, uint32_t preferred);

#endif
