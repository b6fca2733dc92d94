/* Whose code each function is, and what the code that is not the user's does for it. */
#ifndef PTUI_RUNTIMES_ORIGINS_H
#define PTUI_RUNTIMES_ORIGINS_H

#include "ptui/base/error.h"
#include "ptui/profile/profile.h"

enum owner {
    OWNER_USER,
    OWNER_RUNTIME,  /* Go's runtime, an interpreter, the C library, an allocator, the kernel */
    OWNER_STANDARD, /* the rest of the language's own library */
    OWNER_LIBRARY,  /* a dependency */
};

/* Where a call has several, the first of these wins: a collection set off by an allocation is collection. */
enum cause {
    CAUSE_GC,
    CAUSE_STACK_GROWTH,
    CAUSE_ALLOCATION,
    CAUSE_MAPS,
    CAUSE_CHANNELS_AND_LOCKS,
    CAUSE_SCHEDULER,
    CAUSE_SYSTEM_CALLS,
    CAUSE_COPYING,
    CAUSE_NONE,
};

struct origin {
    enum owner owner;
    enum cause cause;    /* CAUSE_NONE for the user's */
    const char *library; /* such as "encoding/json" or "libz.so.1"; NULL for the user's and the runtime's */
};

/* The library of code about which nothing is known. */
#define ORIGIN_UNKNOWN "unknown code"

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
