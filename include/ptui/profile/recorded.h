/* The words of a profile that ptui recorded itself. */
#ifndef PTUI_PROFILE_RECORDED_H
#define PTUI_PROFILE_RECORDED_H

#define NOTE_ID_RECORDED "recorded"       /* the command and the profiler */
#define NOTE_ID_ATTACHED "attached"       /* the same for a process, of which only a part is seen */
#define NOTE_ID_EXIT_STATUS "exit-status" /* the program failed or crashed */
#define NOTE_ID_INTERRUPTED "interrupted"
#define NOTE_ID_SHORT_RUN "short-run"
#define NOTE_ID_FALLBACK "fallback"     /* the best way to record was not to be had */
#define NOTE_ID_RESTRICTED "restricted" /* the same, at little cost */
#define NOTE_ID_OVERHEAD "overhead"

#define RECORDED_CUT_REMEDY                                                                            \
    "ptui copies at most 64 KiB of a stack, and needs frame pointers beyond that and in code without " \
    "unwind tables: build with -fno-omit-frame-pointer."

#endif
