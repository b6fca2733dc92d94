/* Reading the labels of threads' waits. */
#ifndef PTUI_SRC_RUNTIMES_THREADS_WORDS_H
#define PTUI_SRC_RUNTIMES_THREADS_WORDS_H

#include "ptui/runtimes/thread_waits.h"

/* Returns the text of the set's label with that key, or NULL. It lasts until the profile gets another text.
 */
const char *label_text(const struct profile *profile, uint32_t set, const char *key);

/* Whether such a wait lasts as long as other threads make it. */
bool wait_is_dependent(enum wait wait);

#endif
