/* What perf record writes, to a file or to a pipe. */
#ifndef PTUI_FORMATS_PERF_DATA_H
#define PTUI_FORMATS_PERF_DATA_H

#include "ptui/formats/stream.h"
#include "ptui/symbols/symbolize.h"

bool perf_is_data(const uint8_t *head, size_t size);

/* `symbolizing` finds the binaries that unwinding needs, and `task` can cancel their download. */
bool perf_read_data(struct stream *stream, const struct symbolize_options *symbolizing,
                    const struct task *task, struct profile *profile, struct error *error);

#endif
