/* Whose code each function is, and what the code that is not the user's does for it. */
#ifndef PTUI_RUNTIMES_ORIGINS_H
#define PTUI_RUNTIMES_ORIGINS_H

#include "ptui/base/error.h"
#include "ptui/profile/profile.h"
#include "ptui/runtimes/origin.h"

struct origins;

/* `pattern` says which code is the user's, by name, source path or binary; NULL asks for a guess.
 * The result points into the profile. NULL, with an error, if the pattern is bad. */
struct origins *origins_find(const struct profile *profile, const char *pattern, struct error *error);

/* Returns whose code a frame of the profile is. Its text lives as long as `origins`. */
struct origin origins_of_frame(const struct origins *origins, uint32_t frame);

/* Returns the user's code in a few words, such as "main, example.com/shop"; "" if there is none. */
const char *origins_describe(const struct origins *origins);

void origins_free(struct origins *origins);

#endif
