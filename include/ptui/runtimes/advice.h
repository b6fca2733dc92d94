/* What the notes say that holds for one runtime only. */
#ifndef PTUI_RUNTIMES_ADVICE_H
#define PTUI_RUNTIMES_ADVICE_H

#include "ptui/profile/profile.h"

enum advice_topic {
    ADVICE_CPU_TIME,        /* what a CPU profile holds, where that is not plain time on a CPU */
    ADVICE_IN_USE,          /* a clause with its space: as of when memory is in use */
    ADVICE_SNAPSHOT,        /* a clause with its colon: how to get a heap profile that is no delta */
    ADVICE_UNSTATED_TIME,   /* what decides whether a time includes waiting */
    ADVICE_RUNTIME_NAME,    /* what to call the code that OWNER_RUNTIME has */
    ADVICE_BROKEN_STACKS,   /* how to record whole stacks, where the usual ways do not apply */
    ADVICE_WAITS,           /* what records why a program waited */
    ADVICE_UNEQUAL_WORK,    /* only for a benchmark that runs for a set time: why, and how to fix its work */
    ADVICE_LEAKS,           /* what a profile of leaks holds, and what to do about them */
    ADVICE_NO_LEAKS,        /* a clause: what it means that such a profile is empty */
    ADVICE_NO_CONTENTION,   /* why a mutex or block profile is empty */
    ADVICE_NO_ALLOCATIONS,  /* a clause with its semicolon: what to do before recording the heap again */
    ADVICE_STACKLESS_LOCKS, /* what the samples of a mutex profile are that have no stack */
    ADVICE_CUT_TIME_STACKS, /* how to keep deeper stacks in a CPU or wall-clock profile */
    ADVICE_CUT_STACKS,      /* the same in any other */
};

/* Returns what the first runtime that has something to say about the profile says, or "". Some advice names
 * its runtime and is given for any profile, since an empty one does not show who wrote it. */
const char *advice_on(const struct profile *profile, enum advice_topic topic);

/* Returns what to call the code that is the runtime's, which takes in the C library and the kernel. */
const char *advice_runtime_name(const struct profile *profile);

#endif
