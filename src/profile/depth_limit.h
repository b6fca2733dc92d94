/* Inferring a profiler's limit on depth from stacks that do not say that they were cut. */
#ifndef PTUI_SRC_PROFILE_DEPTH_LIMIT_H
#define PTUI_SRC_PROFILE_DEPTH_LIMIT_H

#include "ptui/profile/routines.h"

/* Returns the limit and the samples that it cut, which the caller frees; all zero if none is evident. */
struct truncation depth_limit_infer(const struct profile *profile, const struct routines *routines);

#endif
