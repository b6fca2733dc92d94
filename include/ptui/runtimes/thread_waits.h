/* What the threads of a recording waited for, told from the frames of the kernel, the C library and runtimes.
 */
#ifndef PTUI_RUNTIMES_THREAD_WAITS_H
#define PTUI_RUNTIMES_THREAD_WAITS_H

#include "ptui/profile/profile.h"
#include "ptui/runtimes/waits.h"

/* Gives each wait of a thread the label waits_for, and those that seem to be only for work the state idle.
 * For a profile that is being loaded, and has all the names it will get. One without such waits stays as it
 * is. */
void thread_waits_label(struct profile *profile);

/* Returns what a set of labels says that a thread waited for, or WAIT_NONE. */
enum wait thread_wait_of_labels(const struct profile *profile, uint32_t set);

struct wait_words {
    const char *noun;   /* the label's value; NULL for a wait that only goroutines have */
    const char *phrase; /* follows "waited" */
    const char *advice; /* a sentence, or "" */
};

/* Returns how to speak of a thread's wait. */
struct wait_words thread_wait_words(enum wait wait);

/* How much a thread's time says of why a program is slow. */
enum bearing {
    BEARING_DIRECT,    /* it ran, or waited for something outside the program or for a lock */
    BEARING_DEPENDENT, /* it waited for another thread or for something unseen, so the cause is elsewhere */
    BEARING_IDLE,
    BEARING_COUNT,
};

/* Returns the bearing of the samples with that set of labels. */
enum bearing thread_bearing_of_labels(const struct profile *profile, uint32_t set);

#endif
