/* Bytes that arrive a piece at a time, seen through a window that grows only as far as they do. */
#ifndef PTUI_IO_STREAM_H
#define PTUI_IO_STREAM_H

#include <sys/types.h>

#include "ptui/base/error.h"
#include "ptui/base/task.h"
#include "ptui/io/limits.h"

/* So many bytes past the available ones may be read. They are zero. */
enum { STREAM_PADDING = 16 };

struct stream_source {
    /* Returns the bytes read: 0 at the end, -1 on failure. */
    ssize_t (*read)(void *state, uint8_t *into, size_t size, struct error *error);
    void (*close)(void *state);
    void *state;
    bool never_stalls; /* unlike a pipe */
    /* Reads from anywhere, without moving the stream; 0 at the end. NULL unless it is a plain file. */
    size_t (*read_at)(void *state, uint8_t *into, size_t size, uint64_t position);
};

struct stream {
    struct stream_source source;
    uint8_t *window;
    size_t start, end, capacity;
    uint64_t position;
    struct limits limits;
    uint64_t unpacked_within; /* the bytes that its reader has decompressed */
    bool ended, failed;
    struct error error; /* once failed: the cause, without the file's name */
};

/* Returns a stream that has taken `source` over. */
NEVER_NULL struct stream *stream_create(struct stream_source source);

/* Opens a file, or standard input for "-". Progress goes to `task`. */
struct stream *stream_open_file(const char *path, struct task *task, struct error *error);

/* Returns a stream of the bytes, which must outlive it. */
NEVER_NULL struct stream *stream_from_memory(const void *bytes, size_t size);

struct packing {
    const char *name; /* "gzip", say */
    bool had_trailer; /* other bytes followed the compressed ones; known once the stream is closed */
};

/* If `packed` is compressed, takes it over and returns what it holds; else returns NULL. */
struct stream *stream_unpack(struct stream *packed, struct packing *packing);

/* Whether a UTF-16 byte-order mark comes next. */
bool stream_is_utf16(struct stream *stream);

/* Takes `input` over, and returns its bytes without a byte-order mark. UTF-16 becomes UTF-8, unless the
 * system has no converter. */
struct stream *stream_as_utf8(struct stream *input);

/* Returns a source that runs `source` on a thread of its own, a little ahead of the reader. */
struct stream_source stream_read_ahead(struct stream_source source);

/* Fails the stream if it is past its limits. Each refill does this. */
bool stream_check_limits(struct stream *stream);

/* Sets the limits. A plain file that is too long fails at once, unread. */
bool stream_limit(struct stream *stream, struct limits limits);

/* The slow part of stream_fill. */
size_t stream_refill(struct stream *stream, size_t wanted);

/* Returns the number of bytes at stream_bytes: at least `wanted`, unless the stream ended or failed. */
static inline size_t stream_fill(struct stream *stream, size_t wanted)
{
    const size_t available = stream->end - stream->start;
    return available >= wanted ? available : stream_refill(stream, wanted);
}

/* Returns the bytes that have arrived, valid until the next stream_fill. */
static inline const uint8_t *stream_bytes(const struct stream *stream)
{
    return stream->window + stream->start;
}

/* Moves past bytes that have arrived. */
static inline void stream_skip(struct stream *stream, size_t size)
{
    stream->start += size;
    stream->position += size;
}

/* Skips bytes that need not have arrived yet. False if the stream ends first. */
bool stream_discard(struct stream *stream, uint64_t size);

/* Skips zero bytes and white space, and says whether the stream then ends. */
bool stream_only_padding_left(struct stream *stream);

/* Closes the stream and all that it has taken over. NULL passes. */
void stream_close(struct stream *stream);

#endif
