/* Where profiles are kept that cannot be had again: those that were fetched or recorded. */
#ifndef PTUI_IO_KEEPING_H
#define PTUI_IO_KEEPING_H

#include "ptui/base/buffer.h"

#include <stdbool.h>

/* Sets `directory` to the next place to try, and moves `*tried`, which starts at 0, past it. False after the
 * last. */
bool keeping_next_place(size_t *tried, struct buffer *directory);

/* Makes the directory and those above it, for the user alone. */
void keeping_make_directories(struct buffer *directory);

/* Adds the start of `text`, as far as a file's name can bear it, and a full stop. */
void keeping_add_name_part(struct buffer *name, const char *text, size_t length);

#endif
