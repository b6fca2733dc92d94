/* A decompressor, fed a piece at a time. Data may hold several frames, one after the other. */
#ifndef PTUI_IO_CODEC_H
#define PTUI_IO_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ptui/base/extras.h"

enum { CODEC_MAGIC_SIZE = 4 };

/* A step changes both sizes from the bytes that there are to those that it used. */
struct codec_step {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;
    bool ended_frame;
    const char *fault; /* or NULL */
};

struct codec {
    const char *name;
    bool (*starts_frame)(const uint8_t *head, size_t size);
    void *(*create)(void);
    void (*step)(void *state, struct codec_step *step);
    void (*destroy)(void *state);
    enum extra missing; /* the library that it lacks, if those three are NULL */
};

extern const struct codec codec_zlib, codec_zstd, codec_lz4;

/* The fastest for gzip that ptui was built with: ISA-L, or else zlib. */
extern const struct codec *const codec_gzip;

#endif
