#include <stdlib.h>

#include "ptui/io/codec.h"
#include "ptui/io/stream.h"

/* ISA-L forgets a header that arrives in two pieces. */
enum { FRAME_HEAD_SIZE = 8192 };

struct unpacker {
    struct stream *input;
    const struct codec *codec;
    void *state;
    bool between_frames;
    struct packing *packing;
};

static ssize_t read_unpacked(void *state, uint8_t *into, size_t size, struct error *error)
{
    struct unpacker *unpacker = state;
    const struct codec *codec = unpacker->codec;
    struct stream *input = unpacker->input;
    if (!unpacker->state) {
        extra_refuse(codec->missing, "is compressed", error);
        return -1;
    }
    for (;;) {
        const size_t available = stream_fill(input, unpacker->between_frames ? FRAME_HEAD_SIZE : 1);
        if (input->failed) {
            *error = input->error;
            return -1;
        }
        if (unpacker->between_frames && !codec->starts_frame(stream_bytes(input), available)) {
            unpacker->packing->had_trailer |= available > 0;
            return 0;
        }
        struct codec_step step = {.in = stream_bytes(input), .in_size = available, .out_size = size};
        step.out = into;
        codec->step(unpacker->state, &step);
        if (step.fault) {
            error_format(error, false, "is corrupt: bad %s data (%s)", codec->name, step.fault);
            return -1;
        }
        stream_skip(input, step.in_size);
        unpacker->between_frames = step.ended_frame;
        if (step.out_size)
            return (ssize_t)step.out_size;
        if (!step.in_size && !step.ended_frame) {
            error_format(error, false, "is cut short: the %s data stops before its end", codec->name);
            return -1;
        }
    }
}

static void close_unpacker(void *state)
{
    struct unpacker *unpacker = state;
    if (unpacker->state)
        unpacker->codec->destroy(unpacker->state);
    stream_close(unpacker->input);
    free(unpacker);
}

struct stream *stream_unpack(struct stream *packed, struct packing *packing)
{
    const struct codec *const codecs[] = {codec_gzip, &codec_zstd, &codec_lz4};
    const size_t size = stream_fill(packed, FRAME_HEAD_SIZE);
    const struct codec *codec = NULL;
    for (size_t i = 0; i < COUNT_OF(codecs) && !codec; i++)
        codec = codecs[i]->starts_frame(stream_bytes(packed), size) ? codecs[i] : NULL;
    if (!codec)
        return NULL;
    struct unpacker *unpacker = memory_zeroed(1, sizeof *unpacker);
    *unpacker = (struct unpacker){packed, codec, codec->create ? codec->create() : NULL, .packing = packing};
    *packing = (struct packing){.name = codec->name};
    const struct stream_source source = {read_unpacked, close_unpacker, unpacker,
                                         packed->source.never_stalls};
    /* A thread stuck on a silent pipe could not be stopped, and a small file is not worth one. */
    const bool worth_a_thread =
        source.never_stalls && stream_fill(packed, packed->capacity) == packed->capacity;
    return stream_create(worth_a_thread ? stream_read_ahead(source) : source);
}
