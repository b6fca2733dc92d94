/* The metrics that come from perf's events, and what those events are in plain words. */
#ifndef PTUI_SRC_ANALYSIS_QUERY_EVENT_WORDS_H
#define PTUI_SRC_ANALYSIS_QUERY_EVENT_WORDS_H

#include "ptui/profile/events.h"
#include "ptui/profile/profile.h"

struct event_metric {
    struct event_name name;
    size_t type_length;      /* of the event's whole name */
    const char *noun;        /* "cache misses"; NULL for an event that is known only by its name */
    const char *explanation; /* whole sentences */
    uint32_t counter;        /* the metric that counts its samples, which may be itself; or NONE */
    bool is_cpu;             /* it stands for time on a CPU */
    bool is_detail; /* another metric says it better: it is one type of core's part, or counts records */
};

/* False if the metric is not of an event. */
bool event_of_metric(const struct profile *profile, uint32_t metric, struct event_metric *event);

#endif
