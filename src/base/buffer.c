#include "ptui/base/buffer.h"

#include <stdio.h>
#include <string.h>

#include "ptui/base/vec.h"

static char *extend(struct buffer *buffer, size_t size)
{
    buffer->bytes = vec_grow(buffer->bytes, &buffer->capacity, buffer->length + size + 1, 1);
    buffer->length += size;
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes + buffer->length - size;
}

void buffer_add_bytes(struct buffer *buffer, const void *bytes, size_t size)
{
    char *room = extend(buffer, size);
    if (size)
        memcpy(room, bytes, size);
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list arguments)
{
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    if (length < 0)
        memory_exhausted();
    buffer_add_bytes(buffer, text, (size_t)length);
    free(text);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_join(struct buffer *buffer, const char *separator, const char *text)
{
    if (buffer->length)
        buffer_add(buffer, separator);
    buffer_add(buffer, text);
}

void buffer_cut(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->bytes[length] = '\0';
    }
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

char *buffer_take(struct buffer *buffer)
{
    char *text = buffer->bytes ? buffer->bytes : memory_copy_text("");
    *buffer = (struct buffer){0};
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
