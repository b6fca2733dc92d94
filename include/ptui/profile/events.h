/* The names of perf's events, as the types of metrics. */
#ifndef PTUI_PROFILE_EVENTS_H
#define PTUI_PROFILE_EVENTS_H

#include <stdbool.h>
#include <stddef.h>

/* After an event's name, it makes the type of the metric that counts the event's samples. */
#define EVENT_SAMPLES_SUFFIX "_samples"

/* A name such as "cycles:u" or "cpu_core/cycles/P", taken apart. */
struct event_name {
    const char *base; /* "cycles", within the name */
    size_t length;
    bool only_user, only_kernel;
};

/* Takes apart the first `length` bytes of `name`. */
struct event_name event_name_parse(const char *name, size_t length);

/* Whether the event's periods are nanoseconds on a CPU. */
bool event_is_clock(struct event_name name);

/* Whether the event is a tracepoint, such as "sched:sched_switch". */
bool event_is_tracepoint(struct event_name name);

#endif
