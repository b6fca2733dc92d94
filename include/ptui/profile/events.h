/* The names of perf's events, as the types of metrics. */
#ifndef PTUI_PROFILE_EVENTS_H
#define PTUI_PROFILE_EVENTS_H

#include <stdbool.h>
#include <stddef.h>

#include "ptui/base/buffer.h"

/* After an event's name, it makes the type of the metric that counts the event's samples. */
#define EVENT_SAMPLES_SUFFIX "_samples"

/* The event of perf record --off-cpu. */
#define EVENT_OFF_CPU "offcpu-time"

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

/* Whether the event's periods are nanoseconds asleep. They are measured, and a record may sum many waits. */
bool event_is_off_cpu(struct event_name name);

/* On a hybrid processor, each type of core counts an event of its own. For such a name, returns the length
 * of the type at its start, and sets `common` to the name on other processors: "cycles:P" for
 * "cpu_atom/cycles/P". Returns 0 for other names, and for raw codes, whose meaning depends on the core. */
size_t event_split_core_type(const char *name, struct buffer *common);

/* Whether the event is a tracepoint, such as "sched:sched_switch". */
bool event_is_tracepoint(struct event_name name);

#endif
