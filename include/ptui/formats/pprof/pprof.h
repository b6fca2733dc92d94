/* Writing the pprof format: proto/profile.proto. */
#ifndef PTUI_FORMATS_PPROF_PPROF_H
#define PTUI_FORMATS_PPROF_PPROF_H

#include <stdio.h>

#include "ptui/profile/profile.h"

/* Writes the profile, gzipped. The caller checks `out` for errors. */
void pprof_write(const struct profile *profile, FILE *out);

#endif
