/* The profile's own drop_frames and keep_frames, applied by pprof's rules. */
#ifndef PTUI_PROFILE_PRUNE_H
#define PTUI_PROFILE_PRUNE_H

#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"

/* Sets `out` to the name that pruning patterns see: no leading dot, and no argument list. */
void prune_short_name(struct buffer *out, const char *name);

/* Cuts dropped frames, and all that they call, from every stack. A bad pattern becomes a note. */
void prune_dropped_frames(struct profile *profile);

#endif
