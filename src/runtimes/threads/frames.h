/* What a thread's stack shows it to wait for. */
#ifndef PTUI_SRC_RUNTIMES_THREADS_FRAMES_H
#define PTUI_SRC_RUNTIMES_THREADS_FRAMES_H

#include "ptui/profile/profile.h"
#include "ptui/runtimes/waits.h"

/* Zeroed but for `profile`, it is ready. */
struct wait_reader {
    const struct profile *profile;
    uint8_t *rules; /* by function; 0 until it is looked up */
};

struct stack_wait {
    enum wait wait;
    uint32_t callers; /* the frames outside the last that told of it */
};

/* Reads a sample's stack. The wait is WAIT_UNKNOWN if no frame tells. */
struct stack_wait wait_reader_read(struct wait_reader *reader, uint32_t sample);

void wait_reader_free(struct wait_reader *reader);

#endif
