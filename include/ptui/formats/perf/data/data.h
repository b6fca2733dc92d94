/* What perf record writes, to a file or to a pipe. */
#ifndef PTUI_FORMATS_PERF_DATA_DATA_H
#define PTUI_FORMATS_PERF_DATA_DATA_H

#include "ptui/io/stream.h"
#include "ptui/workspace/load/load.h"

/* Whether the bytes start a recording, even one of a kind that is refused. */
bool perf_is_data(const uint8_t *head, size_t size);

/* Reads a recording into the empty `profile`. `task` can cancel the download of a binary. */
bool perf_read_data(struct stream *stream, struct load_binaries binaries, const struct task *task,
                    struct profile *profile, struct error *error);

#endif
