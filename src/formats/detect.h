/* From bytes to a profile: unpacking them and telling their format by content. */
#ifndef PTUI_SRC_FORMATS_DETECT_H
#define PTUI_SRC_FORMATS_DETECT_H

#include "ptui/io/stream.h"
#include "ptui/workspace/load/load.h"

/* Reads and closes the stream, and finishes the profile. The error does not name the source. */
bool detect_and_read(struct stream *stream, struct load_binaries binaries, struct profile *profile,
                     struct task *task, struct error *error);

#endif
