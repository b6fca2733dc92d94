/* Making the names of a profile's functions readable. */
#ifndef PTUI_PROFILE_NAMING_H
#define PTUI_PROFILE_NAMING_H

#include "ptui/profile/profile.h"

/* The comment of a pprof file whose functions differ by file and first line, and not only by name. */
#define NAMESAKES_COMMENT "# Functions of one name differ by their files and first lines."

/* Gives each function whose name is missing, or is still the linker's, its short name. */
void profile_shorten_names(struct profile *profile);

#endif
