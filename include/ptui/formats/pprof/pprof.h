/* Writing the pprof format: proto/profile.proto. */
#ifndef PTUI_FORMATS_PPROF_PPROF_H
#define PTUI_FORMATS_PPROF_PPROF_H

#include <stdio.h>

#include "ptui/profile/profile.h"

/* Writes the profile, gzipped. The caller checks `out` for errors. */
void pprof_write(const struct profile *profile, FILE *out);

/* The same, with its times, its notes and its metrics' meanings in a field that other readers skip. */
void pprof_write_recording(const struct profile *profile, FILE *out);

#endif
