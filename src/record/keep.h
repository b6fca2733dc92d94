/* Putting a recording where it stays. */
#ifndef PTUI_RECORD_KEEP_H
#define PTUI_RECORD_KEEP_H

#include "ptui/record/model/recording.h"
#include "record/common/take.h"

/* Fails if --save names a place that cannot be written, or not be read again. */
bool keep_check(const struct record_options *options, struct error *error);

/* Writes the take's result, sets the recording's paths, and adds the notes that say where they are. */
bool keep_take(struct take *take, struct recording *recording, struct error *error);

#endif
