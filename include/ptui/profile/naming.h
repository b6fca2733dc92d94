/* Making the names of a profile's functions readable. */
#ifndef PTUI_PROFILE_NAMING_H
#define PTUI_PROFILE_NAMING_H

#include "ptui/profile/profile.h"

/* Gives each function whose name is missing, or is still the linker's, its short name. */
void profile_shorten_names(struct profile *profile);

#endif
