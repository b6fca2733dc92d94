/* From bytes to a profile: unpacking them and telling their format by content. */
#ifndef PTUI_FORMATS_TABLE_H
#define PTUI_FORMATS_TABLE_H

#include "ptui/formats/common/context.h"

/* Reads and closes the stream, and finishes the empty `profile`. The error does not name the source. */
bool formats_read(struct stream *stream, const struct read_options *options, struct profile *profile,
                  struct error *error);

/* The same for uncompressed bytes that must be in the format of that name. */
bool formats_read_as(const char *name, struct stream *stream, const struct read_options *options,
                     struct profile *profile, struct error *error);

#endif
