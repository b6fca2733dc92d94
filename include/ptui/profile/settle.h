/* Deciding on the frames that a reader could not: see `enum caveat`. */
#ifndef PTUI_PROFILE_SETTLE_H
#define PTUI_PROFILE_SETTLE_H

#include "ptui/profile/profile.h"

/* For a profile that has all the names it will get. Afterwards no location has a caveat.
 * `without_symbols` asks for what pprof has with -symbolize=none; `all_frames` keeps the allocator's. */
void profile_settle_frames(struct profile *profile, bool without_symbols, bool all_frames);

#endif
