#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "config.h"
#include "ptui/base/memory.h"
#include "ptui/io/codec.h"

enum { GZIP_WRAPPER = 16, ZSTD_LARGEST_WINDOW_LOG = 30 };

static bool starts_gzip(const uint8_t *head, size_t size)
{
    return size >= 2 && head[0] == 0x1f && head[1] == 0x8b;
}

static void *create_zlib(void)
{
    z_stream *inflater = memory_zeroed(1, sizeof *inflater);
    if (inflateInit2(inflater, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        memory_exhausted();
    return inflater;
}

static uInt clamp_size(size_t size)
{
    return size < INT_MAX ? (uInt)size : INT_MAX;
}

static void step_zlib(void *state, struct codec_step *step)
{
    z_stream *inflater = state;
    inflater->next_in = step->in;
    inflater->avail_in = clamp_size(step->in_size);
    inflater->next_out = step->out;
    inflater->avail_out = clamp_size(step->out_size);
    const int result = inflate(inflater, Z_NO_FLUSH);
    step->in_size = (size_t)(inflater->next_in - step->in);
    step->out_size = (size_t)(inflater->next_out - step->out);
    step->ended_frame = result == Z_STREAM_END;
    if (result == Z_MEM_ERROR)
        memory_exhausted();
    if (result == Z_STREAM_END)
        inflateReset(inflater);
    else if (result != Z_OK && result != Z_BUF_ERROR)
        step->fault = inflater->msg ? inflater->msg : "unreadable";
}

static void destroy_zlib(void *state)
{
    inflateEnd(state);
    free(state);
}

const struct codec codec_zlib = {"gzip", starts_gzip, create_zlib, step_zlib, destroy_zlib};

#if HAVE_ISAL
#include <isa-l/igzip_lib.h>

static void *create_isal(void)
{
    struct inflate_state *inflater = memory_zeroed(1, sizeof *inflater);
    isal_inflate_init(inflater);
    inflater->crc_flag = ISAL_GZIP;
    return inflater;
}

static void step_isal(void *state, struct codec_step *step)
{
    struct inflate_state *inflater = state;
    memcpy(&inflater->next_in, &step->in, sizeof step->in); /* it only reads, but its field is not const */
    inflater->avail_in = clamp_size(step->in_size);
    inflater->next_out = step->out;
    inflater->avail_out = clamp_size(step->out_size);
    const int result = isal_inflate(inflater);
    step->in_size = (size_t)(inflater->next_in - step->in);
    step->out_size = (size_t)(inflater->next_out - step->out);
    step->ended_frame = inflater->block_state == ISAL_BLOCK_FINISH;
    if (result < 0) {
        step->fault = result == ISAL_INCORRECT_CHECKSUM ? "incorrect data check" : "invalid block";
    } else if (step->ended_frame) {
        isal_inflate_reset(inflater);
        inflater->crc_flag = ISAL_GZIP;
    }
}

static const struct codec codec_isal = {"gzip", starts_gzip, create_isal, step_isal, free};
const struct codec *const codec_gzip = &codec_isal;
#else
const struct codec *const codec_gzip = &codec_zlib;
#endif

/* Both zstd and LZ4 pass over such frames. pzstd starts with one. */
static bool starts_skippable(const uint8_t *head, size_t size)
{
    return size >= CODEC_MAGIC_SIZE && head[0] >> 4 == 5 && memcmp(head + 1, "\x2a\x4d\x18", 3) == 0;
}

static bool starts_zstd(const uint8_t *head, size_t size)
{
    return starts_skippable(head, size) ||
           (size >= CODEC_MAGIC_SIZE && memcmp(head, "\x28\xb5\x2f\xfd", CODEC_MAGIC_SIZE) == 0);
}

#if HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

static void *create_zstd(void)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        memory_exhausted();
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW_LOG); /* for zstd --long */
    return context;
}

static void step_zstd(void *state, struct codec_step *step)
{
    ZSTD_inBuffer in = {step->in, step->in_size};
    ZSTD_outBuffer out = {step->out, step->out_size};
    const size_t result = ZSTD_decompressStream(state, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        memory_exhausted();
    step->in_size = in.pos;
    step->out_size = out.pos;
    step->ended_frame = result == 0;
    step->fault = ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

static void destroy_zstd(void *state)
{
    ZSTD_freeDCtx(state);
}

const struct codec codec_zstd = {"zstd", starts_zstd, create_zstd, step_zstd, destroy_zstd};
#else
const struct codec codec_zstd = {"zstd", starts_zstd, .missing = EXTRA_ZSTD};
#endif

static bool starts_lz4(const uint8_t *head, size_t size)
{
    return starts_skippable(head, size) ||
           (size >= CODEC_MAGIC_SIZE && memcmp(head, "\x04\x22\x4d\x18", CODEC_MAGIC_SIZE) == 0);
}

#if HAVE_LZ4
#include <lz4frame.h>

static void *create_lz4(void)
{
    LZ4F_dctx *context = NULL;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        memory_exhausted();
    return context;
}

static void step_lz4(void *state, struct codec_step *step)
{
    const size_t result = LZ4F_decompress(state, step->out, &step->out_size, step->in, &step->in_size, NULL);
    step->ended_frame = result == 0;
    step->fault = LZ4F_isError(result) ? LZ4F_getErrorName(result) : NULL;
}

static void destroy_lz4(void *state)
{
    LZ4F_freeDecompressionContext(state);
}

const struct codec codec_lz4 = {"LZ4", starts_lz4, create_lz4, step_lz4, destroy_lz4};
#else
const struct codec codec_lz4 = {"LZ4", starts_lz4, .missing = EXTRA_LZ4};
#endif
