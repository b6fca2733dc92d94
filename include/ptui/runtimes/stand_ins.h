/* Frames that are no code: a runtime's profiler writes them in place of a stack that it lacks. */
#ifndef PTUI_RUNTIMES_STAND_INS_H
#define PTUI_RUNTIMES_STAND_INS_H

#include "ptui/profile/profile.h"

enum stand_in {
    STAND_IN_NONE,
    STAND_IN_UNWALKED, /* the sample was taken, but its stack could not be walked */
    STAND_IN_LOST,     /* the profiler dropped the sample */
};

/* Returns what a function of that name stands in for. */
enum stand_in stand_in_of(const char *name);

/* Whether the profile may have any. It takes no longer for a large one. */
bool stand_ins_possible(const struct profile *profile);

#endif
