/* From a chunk's events to samples. */
#ifndef PTUI_SRC_FORMATS_JFR_EVENTS_H
#define PTUI_SRC_FORMATS_JFR_EVENTS_H

#include "chunk.h"
#include "ptui/profile/builder.h"

/* What lasts from chunk to chunk. Zeroed but for `builder`, it is ready. */
struct jfr_recording {
    struct builder *builder;
    uint64_t lost_samples, lost_bytes;
    bool overflows;

    /* async-profiler's settings, which it may write only once. */
    bool is_async, is_of_wall, is_of_cpu, has_wall_too;
    int64_t interval, wall_interval; /* 0 for its defaults */
};

/* The chunk must have its types and pools. It may turn out to be damaged. */
void jfr_add_events(struct jfr_recording *recording, struct jfr_chunk *chunk);

#endif
