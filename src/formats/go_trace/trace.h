/* Go's execution traces, as runtime/trace, its flight recorder and /debug/pprof/trace write them. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_TRACE_H
#define PTUI_SRC_FORMATS_GO_TRACE_TRACE_H

#include "ptui/formats/common/context.h"

/* Accepts every version, so that the reader can name one that it refuses. */
format_probe go_trace_probe;
format_reader go_trace_read;

#endif
