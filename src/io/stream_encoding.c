#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "ptui/base/utf8.h"
#include "ptui/io/stream.h"

enum { LONGEST_CHARACTER = 4, CONVERTED_SIZE = 64 * 1024 };

struct utf16 {
    struct stream *input;
    iconv_t converter;
    size_t start, end;
    char converted[CONVERTED_SIZE]; /* the reader may ask for less than a character */
};

static bool convert_more(struct utf16 *utf16, struct error *error)
{
    struct stream *input = utf16->input;
    const size_t available = stream_fill(input, LONGEST_CHARACTER);
    if (input->failed) {
        *error = input->error;
        return false;
    }
    char *in = (char *)input->window + input->start, *out = utf16->converted;
    size_t in_left = available, out_left = CONVERTED_SIZE;
    const bool stopped = iconv(utf16->converter, &in, &in_left, &out, &out_left) == (size_t)-1;
    stream_skip(input, available - in_left);
    utf16->start = 0;
    utf16->end = CONVERTED_SIZE - out_left;
    if (stopped && in_left == available)
        return errno == EINVAL ? error_set(error, "is cut short: its UTF-16 text stops inside a character")
                               : error_set(error, "is corrupt: it starts as UTF-16 text, but is not");
    return true;
}

static ssize_t read_utf16(void *state, uint8_t *into, size_t size, struct error *error)
{
    struct utf16 *utf16 = state;
    while (utf16->start == utf16->end && (stream_fill(utf16->input, 1) || utf16->input->failed))
        if (!convert_more(utf16, error))
            return -1;
    const size_t left = utf16->end - utf16->start, taken = size < left ? size : left;
    memcpy(into, utf16->converted + utf16->start, taken);
    utf16->start += taken;
    return (ssize_t)taken;
}

static void close_utf16(void *state)
{
    struct utf16 *utf16 = state;
    iconv_close(utf16->converter);
    stream_close(utf16->input);
    free(utf16);
}

static struct stream *from_utf16(struct stream *input)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return input;
    struct utf16 *utf16 = memory_zeroed(1, sizeof *utf16);
    utf16->input = input;
    utf16->converter = converter;
    return stream_create((struct stream_source){read_utf16, close_utf16, utf16, input->source.never_stalls});
}

static bool starts_with(struct stream *stream, const char *mark)
{
    const size_t size = strlen(mark);
    return stream_fill(stream, size) >= size && memcmp(stream_bytes(stream), mark, size) == 0;
}

bool stream_is_utf16(struct stream *stream)
{
    return starts_with(stream, "\xff\xfe") || starts_with(stream, "\xfe\xff");
}

struct stream *stream_as_utf8(struct stream *input)
{
    struct stream *stream = stream_is_utf16(input) ? from_utf16(input) : input;
    if (starts_with(stream, UTF8_BYTE_ORDER_MARK))
        stream_skip(stream, strlen(UTF8_BYTE_ORDER_MARK));
    return stream;
}
