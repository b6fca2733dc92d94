/* Text that is built piece by piece. A zeroed buffer is empty. */
#ifndef PTUI_BASE_BUFFER_H
#define PTUI_BASE_BUFFER_H

#include <stdarg.h>
#include <string.h>

#include "ptui/base/memory.h"

struct buffer {
    char *bytes;
    size_t length, capacity;
};

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t size);
void buffer_add(struct buffer *buffer, const char *text);
PRINTF_LIKE(2, 3) void buffer_format(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments);

/* Adds `text`, after `separator` unless the buffer is empty. */
void buffer_join(struct buffer *buffer, const char *separator, const char *text);

/* Keeps the first `length` bytes. */
void buffer_cut(struct buffer *buffer, size_t length);

/* Returns the text, valid until the buffer changes. */
NEVER_NULL const char *buffer_text(const struct buffer *buffer);

/* Hands the text to the caller to free, and leaves the buffer empty. */
NEVER_NULL char *buffer_take(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
