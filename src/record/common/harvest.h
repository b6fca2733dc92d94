/* Gathering what a profiler wrote. */
#ifndef PTUI_RECORD_COMMON_HARVEST_H
#define PTUI_RECORD_COMMON_HARVEST_H

#include "ptui/symbols/binaries.h"
#include "take.h"

/* Returns the files of the scratch directory whose names have `mark` and which are not empty, largest first.
 * The caller frees the list. */
text_vec harvest_list(struct take *take, const char *mark);

/* Reads a file, under the program's name. NULL on failure. */
struct profile *harvest_read(const struct take *take, const char *path, struct error *error);

/* Makes the largest such file the result. If there is none, the error ends in `hint`, which is a sentence. */
bool harvest_file(struct take *take, const char *mark, const char *hint, struct error *error);

/* The same, but the result is the sum of all those files. */
bool harvest_sum(struct take *take, const char *mark, const char *hint, struct error *error);

/* Names the addresses of the take's profile, so that it no longer needs its binaries. */
bool harvest_names(struct take *take, struct binaries *binaries, struct error *error);

/* Removes the notes of that id from the take's profile. */
void harvest_drop_notes(struct take *take, const char *id);

/* Adds how the program ended, in words that follow its name: "exited with status 7". */
void harvest_describe_status(struct buffer *out, int status);

#endif
