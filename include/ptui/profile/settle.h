/* Deciding on the frames that a reader could not: see `enum provisional`. */
#ifndef PTUI_PROFILE_SETTLE_H
#define PTUI_PROFILE_SETTLE_H

#include "ptui/profile/profile.h"

/* A comment on the profile, so that it is still known once the profile is saved. */
#define UNLISTED_WAITS_COMMENT \
    "From debug=1 text, which omits the frames that tell a wait on a channel from running."

/* For a profile that has all the names it will get. Afterwards no location is provisional.
 * `without_symbols` asks for what pprof has with -symbolize=none; `all_frames` keeps the allocator's. */
void profile_settle_frames(struct profile *profile, bool without_symbols, bool all_frames);

#endif
