/* What is left of a routine's name where there is little room. */
#ifndef PTUI_ANALYSIS_ENGINE_BRIEF_H
#define PTUI_ANALYSIS_ENGINE_BRIEF_H

#include "ptui/analysis/engine/result.h"

/* The answer lives as long as the result. The first one takes a pass over all routines. */
NEVER_NULL const struct brief_routine *result_brief(const struct result *result, uint32_t routine);

#endif
