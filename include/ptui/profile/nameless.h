/* Which of a profile's addresses lack a true name. */
#ifndef PTUI_PROFILE_NAMELESS_H
#define PTUI_PROFILE_NAMELESS_H

#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"

/* Sets `out` to what stands for the name of a function of which only the start in its binary is known:
 * "libfoo.so+0x1a40". */
void delimited_name(struct buffer *out, const char *binary, uint64_t start);

/* Returns the "+0x1a40" of the frame's function if it has such a name, and else NULL. */
const char *frame_delimited_start(const struct profile *profile, const struct frame *frame);

/* Whether no frame of the location has a function with a true name. */
bool location_is_nameless(const struct profile *profile, uint32_t location);

/* Whether an earlier tool named the location after a marker such as etext, for want of a function. */
bool location_is_lumped(const struct profile *profile, uint32_t location);

/* False only if no location is. It takes no longer for a large profile. */
bool profile_may_have_lumps(const struct profile *profile);

#endif
