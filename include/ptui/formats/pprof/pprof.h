/* The pprof format: proto/profile.proto. */
#ifndef PTUI_FORMATS_PPROF_PPROF_H
#define PTUI_FORMATS_PPROF_PPROF_H

#include <stdio.h>

#include "ptui/io/stream.h"
#include "ptui/profile/profile.h"

/* Reads an uncompressed profile into the empty `profile`. The error does not name the file. */
bool pprof_read(struct stream *stream, struct profile *profile, struct error *error);

/* Writes the profile, gzipped. The caller checks `out` for errors. */
void pprof_write(const struct profile *profile, FILE *out);

#endif
