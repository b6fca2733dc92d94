/* The text that `perf script` prints. These are a row of load.c's text formats. */
#ifndef PTUI_FORMATS_PERF_SCRIPT_SCRIPT_H
#define PTUI_FORMATS_PERF_SCRIPT_SCRIPT_H

#include "ptui/io/lines.h"

bool perf_script_recognises(const char *line, const char *following);
bool perf_script_read(struct lines *lines, struct profile *profile, struct error *error);

#endif
