/* Settings as the words of a shell command. */
#ifndef PTUI_SRC_REPORT_COMMAND_WORDS_H
#define PTUI_SRC_REPORT_COMMAND_WORDS_H

#include "ptui/base/buffer.h"
#include "ptui/base/option.h"

/* Adds a space and `text`, quoted if need be. */
void words_add(struct buffer *out, const char *text);

/* Adds a space and --name=value; without a value, only --name. */
void words_add_option(struct buffer *out, const char *name, const char *value);

/* Adds the table's options that turn `usual` into `settings`, both of `size` bytes. Rows whose field lies
 * beyond that are passed over. */
void words_add_changes(struct buffer *out, struct option_table table, const void *settings, const void *usual,
                       size_t size);

#endif
