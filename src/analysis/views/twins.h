/* Which routines are one function, within a profile and across a comparison. */
#ifndef PTUI_SRC_ANALYSIS_VIEWS_TWINS_H
#define PTUI_SRC_ANALYSIS_VIEWS_TWINS_H

#include "ptui/analysis/engine/result.h"

/* Returns a number that the routines of one function share. */
uint64_t function_key(const struct routine *routine);

/* Returns, for each routine, the one whose source it is shown in, for the caller to free. A function of the
 * base is shown in the subject's function of that name, since it may have been built in another directory. */
uint32_t *find_twins(const struct result *result);

/* Returns the twin's line for the routine's. Lines of a function that has moved keep their distance from its
 * start. */
int32_t aligned_line(int32_t line, const struct routine *routine, const struct routine *twin);

#endif
