/* The metrics of a Go execution trace. */
#ifndef PTUI_SRC_ANALYSIS_QUERY_TRACE_WORDS_H
#define PTUI_SRC_ANALYSIS_QUERY_TRACE_WORDS_H

#include "ptui/profile/profile.h"
#include "ptui/runtimes/waits.h"

struct trace_words {
    const char *type;
    enum traced_delay delay; /* what go tool trace -pprof makes of the same; TRACED_UNKNOWN if nothing */
    bool is_wait;
    const char *name, *explanation; /* NULL where those of the delay or the meaning serve */
};

/* NULL unless the metric is one of those. */
const struct trace_words *trace_words_of(const struct profile *profile, uint32_t metric);

#endif
