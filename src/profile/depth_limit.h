/* Inferring a profiler's limit on depth from stacks that do not say that they were cut. */
#ifndef PTUI_SRC_PROFILE_DEPTH_LIMIT_H
#define PTUI_SRC_PROFILE_DEPTH_LIMIT_H

#include "ptui/profile/routines.h"

/* The functions at which a thread's stack starts. */
#define THREAD_ENTRIES                                                         \
    "runtime.main runtime.goexit runtime.mstart runtime.mcall runtime.rt0_go " \
    "main _start start_thread clone clone3 __clone __clone3 thread_start "     \
    "java.lang.Thread.run java/lang/Thread.run (root)"

/* Returns the limit and the samples that it cut, which the caller frees; all zero if none is evident. */
struct truncation depth_limit_infer(const struct profile *profile, const struct routines *routines);

#endif
