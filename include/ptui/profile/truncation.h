/* Stacks that lost their root end to the profiler's limit on depth. */
#ifndef PTUI_PROFILE_TRUNCATION_H
#define PTUI_PROFILE_TRUNCATION_H

#include "ptui/profile/profile.h"

/* Stands where frames are missing. A reader that knows of a cut puts a function of this name at the root. */
#define TRUNCATED_NAME "[truncated]"

/* Fills in the profile's `truncation`, from its stacks alone. */
void profile_find_truncation(struct profile *profile);

#endif
