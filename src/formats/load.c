#include "ptui/formats/load.h"

#include "ptui/base/text.h"
#include "ptui/formats/foreign.h"
#include "ptui/formats/pprof.h"
#include "ptui/profile/builder.h"

/* Twice happens, when a server compresses its reply. A gzip file can also contain itself. */
enum { MAX_GZIP_LAYERS = 3, GZIP_CHECK_LIMIT = 64 << 20 };

const char *load_source_name(const char *source)
{
    return text_equal(source, "-") ? "standard input" : source;
}

static bool is_gzipped(struct stream *stream)
{
    return stream_fill(stream, 2) >= 2 && stream_bytes(stream)[0] == 0x1f && stream_bytes(stream)[1] == 0x8b;
}

static bool read_content(struct stream *stream, struct profile *profile, struct error *error)
{
    const size_t size = stream_fill(stream, FOREIGN_HEAD_SIZE);
    return foreign_check(stream_bytes(stream), size, error) && pprof_read(stream, profile, error);
}

/* Damaged gzip data decodes as nonsense long before its checksum shows the real cause. */
static void read_on_to_checksum(struct stream *stream)
{
    const uint64_t limit = stream->position + GZIP_CHECK_LIMIT;
    while (stream->source.never_stalls && stream->position < limit && stream_fill(stream, 1))
        stream_skip(stream, stream_fill(stream, 1));
}

static bool read_source(const char *source, struct profile *profile, struct task *task, struct error *error)
{
    struct stream *stream = stream_open_file(source, task, error);
    if (!stream)
        return false;
    bool had_trailer[MAX_GZIP_LAYERS] = {false};
    size_t layers = 0;
    for (; layers < MAX_GZIP_LAYERS && is_gzipped(stream); layers++)
        stream = stream_gunzip(stream, &had_trailer[layers]);
    const bool ok = read_content(stream, profile, error);
    if (!ok && layers)
        read_on_to_checksum(stream);
    if (stream->failed)
        *error = stream->error;
    stream_close(stream);

    if (layers > 1)
        profile_add_slip(profile, "format", "%s was gzipped more than once. It was unpacked all the way.",
                         profile->name);
    for (size_t layer = 0; layer < layers; layer++)
        if (had_trailer[layer])
            profile_add_slip(profile, "format", "%s has other bytes after its gzip data. They were skipped.",
                             profile->name);
    return ok;
}

struct profile *load_profile(const char *source, struct task *task, struct error *error)
{
    struct profile *profile = profile_create(load_source_name(source));
    if (task)
        task->reading = load_source_name(source);
    if (read_source(source, profile, task, error) && profile_finish(profile, error))
        return profile;
    error_format(error, false, "%s: %s", profile->name, error->message);
    profile_free(profile);
    return NULL;
}
