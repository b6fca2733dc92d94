/* Giving names to a profile's addresses, from the binaries of its mappings. */
#ifndef PTUI_SYMBOLS_SYMBOLIZE_H
#define PTUI_SYMBOLS_SYMBOLIZE_H

#include "ptui/symbols/binaries.h"

/* Fills in the frames of the locations that can be named, and the profile's `namings`.
 * If there are any of those, stacks may have grown deeper, and profile_finish must run again. */
void symbolize_profile(struct profile *profile, struct binaries *binaries, struct task *task);

#endif
