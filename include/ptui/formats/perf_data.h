/* What perf record writes, to a file or to a pipe. The functions are a row of the table in load.c. */
#ifndef PTUI_FORMATS_PERF_DATA_H
#define PTUI_FORMATS_PERF_DATA_H

#include "ptui/formats/stream.h"
#include "ptui/profile/profile.h"

bool perf_is_data(const uint8_t *head, size_t size);
bool perf_read_data(struct stream *stream, struct profile *profile, struct error *error);

#endif
