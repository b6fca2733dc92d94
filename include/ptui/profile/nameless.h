/* Which of a profile's addresses lack a true name. */
#ifndef PTUI_PROFILE_NAMELESS_H
#define PTUI_PROFILE_NAMELESS_H

#include "ptui/profile/profile.h"

/* Whether no frame of the location has a function with a name. */
bool location_is_nameless(const struct profile *profile, uint32_t location);

/* Whether an earlier tool named the location after a marker such as etext, for want of a function. */
bool location_is_lumped(const struct profile *profile, uint32_t location);

/* False only if no location is. It takes no longer for a large profile. */
bool profile_may_have_lumps(const struct profile *profile);

#endif
