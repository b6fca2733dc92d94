/* Profiles in JSON: V8's and speedscope's. These are a row of load.c's text formats. */
#ifndef PTUI_FORMATS_JSON_JSON_H
#define PTUI_FORMATS_JSON_JSON_H

#include "ptui/io/lines.h"

bool json_profile_recognises(const char *line, const char *following);

/* Starts before the line that was recognised, which may be as long as the file. */
bool json_profile_read(struct lines *lines, struct profile *profile, struct error *error);

#endif
