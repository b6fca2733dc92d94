#include "ptui/io/stream.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_WINDOW = 128 * 1024 };

struct stream *stream_create(struct stream_source source)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->source = source;
    stream->capacity = FIRST_WINDOW;
    stream->window = memory_zeroed(stream->capacity + STREAM_PADDING, 1);
    return stream;
}

static bool check_usage(struct stream *stream, uint64_t read)
{
    const struct usage usage = {read, stream->end - stream->start, stream->unpacked_within};
    if (!stream->failed && !limits_check(&stream->limits, usage, &stream->error))
        stream->failed = stream->ended = true;
    return !stream->failed;
}

bool stream_check_limits(struct stream *stream)
{
    return check_usage(stream, stream->position + (stream->end - stream->start));
}

bool stream_limit(struct stream *stream, struct limits limits)
{
    stream->limits = limits;
    const uint64_t beyond = limits_size(&limits);
    uint8_t byte;
    if (stream->source.read_at && stream->source.read_at(stream->source.state, &byte, 1, beyond))
        return check_usage(stream, beyond + 1);
    return stream_check_limits(stream);
}

size_t stream_refill(struct stream *stream, size_t wanted)
{
    if (stream->ended)
        return stream->end - stream->start;
    stream->end -= stream->start;
    memmove(stream->window, stream->window + stream->start, stream->end);
    stream->start = 0;
    while (stream->end < wanted && !stream->ended) {
        if (stream->end == stream->capacity) {
            stream->capacity *= 2;
            stream->window = memory_resize(stream->window, stream->capacity + STREAM_PADDING, 1);
        }
        const ssize_t got = stream->source.read(stream->source.state, stream->window + stream->end,
                                                stream->capacity - stream->end, &stream->error);
        stream->failed = got < 0;
        stream->ended = got <= 0;
        stream->end += got > 0 ? (size_t)got : 0;
        stream_check_limits(stream);
    }
    memset(stream->window + stream->end, 0, STREAM_PADDING);
    return stream->end;
}

bool stream_discard(struct stream *stream, uint64_t size)
{
    while (size) {
        const size_t available = stream_fill(stream, 1), step = size < available ? (size_t)size : available;
        if (!step)
            return false;
        stream_skip(stream, step);
        size -= step;
    }
    return true;
}

bool stream_only_padding_left(struct stream *stream)
{
    for (; stream_fill(stream, 1); stream_skip(stream, 1))
        if (*stream_bytes(stream) && !strchr(" \t\r\n", *stream_bytes(stream)))
            return false;
    return true;
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    stream->source.close(stream->source.state);
    free(stream->window);
    free(stream);
}
