#include <limits.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "ptui/formats/stream.h"

enum { GZIP_WRAPPER = 16 };

struct gzip {
    struct stream *input;
    z_stream inflater;
    bool between_members;
    bool *had_trailer;
};

static uInt clamp_size(size_t size)
{
    return size < INT_MAX ? (uInt)size : INT_MAX;
}

static ssize_t read_gzip(void *state, uint8_t *into, size_t size, struct error *error)
{
    struct gzip *gzip = state;
    z_stream *inflater = &gzip->inflater;
    inflater->next_out = into;
    inflater->avail_out = clamp_size(size);
    while (inflater->next_out == into) {
        const size_t available = stream_fill(gzip->input, 1);
        if (gzip->input->failed) {
            *error = gzip->input->error;
            return -1;
        }
        if (gzip->between_members && (!available || *stream_bytes(gzip->input) != 0x1f)) {
            *gzip->had_trailer |= available > 0;
            return 0;
        }
        inflater->next_in = stream_bytes(gzip->input);
        inflater->avail_in = clamp_size(available);
        const int result = inflate(inflater, Z_NO_FLUSH);
        stream_skip(gzip->input, (size_t)(inflater->next_in - stream_bytes(gzip->input)));
        gzip->between_members = result == Z_STREAM_END;
        if (result == Z_MEM_ERROR)
            memory_exhausted();
        if (result == Z_STREAM_END) {
            inflateReset(inflater);
        } else if (result == Z_BUF_ERROR) {
            error_format(error, false, "is cut short: the gzip data stops before its end");
            return -1;
        } else if (result != Z_OK) {
            error_format(error, false, "is corrupt: bad gzip data (%s)",
                         inflater->msg ? inflater->msg : "unreadable");
            return -1;
        }
    }
    return inflater->next_out - into;
}

static void close_gzip(void *state)
{
    struct gzip *gzip = state;
    inflateEnd(&gzip->inflater);
    stream_close(gzip->input);
    free(gzip);
}

struct stream *stream_gunzip(struct stream *gzipped, bool *had_trailer)
{
    struct gzip *gzip = memory_zeroed(1, sizeof *gzip);
    gzip->input = gzipped;
    gzip->had_trailer = had_trailer;
    if (inflateInit2(&gzip->inflater, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        memory_exhausted();
    const struct stream_source source = {read_gzip, close_gzip, gzip, gzipped->source.never_stalls};
    /* A thread stuck on a silent pipe could not be stopped, and a small file is not worth one. */
    const bool worth_a_thread =
        source.never_stalls && stream_fill(gzipped, gzipped->capacity) == gzipped->capacity;
    return stream_create(worth_a_thread ? stream_read_ahead(source) : source);
}
