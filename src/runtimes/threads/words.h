/* Reading the labels of threads' waits. */
#ifndef PTUI_SRC_RUNTIMES_THREADS_WORDS_H
#define PTUI_SRC_RUNTIMES_THREADS_WORDS_H

#include "ptui/runtimes/thread_waits.h"

/* Whether such a wait lasts as long as other threads make it. */
bool wait_is_dependent(enum wait wait);

#endif
