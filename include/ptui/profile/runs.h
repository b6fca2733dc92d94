/* Keeping the runs of a sum apart. While profiles are merged and edited, a label says which run each sample
 * is of. Once they are final, the label makes way for the profile's `runs`. */
#ifndef PTUI_PROFILE_RUNS_H
#define PTUI_PROFILE_RUNS_H

#include "ptui/profile/profile.h"

/* Marks every sample as one of that run, counted from 0. */
void runs_mark(struct profile *profile, uint32_t run);

/* Takes the marks away, and fills in `runs.of_set`. Samples without one are of run 0. */
void runs_settle(struct profile *profile);

#endif
