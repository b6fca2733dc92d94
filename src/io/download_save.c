#include "ptui/io/download_save.h"

#include "ptui/base/output.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/io/foreign.h"
#include "ptui/io/keeping.h"
#include "ptui/io/url.h"
#include "ptui/profile/builder.h"

static void add_stem(struct buffer *name, const char *source)
{
    const struct url url = url_split(source);
    const char *end = url.path.start + url.path.length, *last = end;
    while (last > url.path.start && last[-1] != '/')
        last--;
    const size_t length = (size_t)(end - last);
    buffer_add(name, "pprof.");
    keeping_add_name_part(name, url.host.start, (size_t)url.host.length);
    if (text_among("profile", last, length))
        buffer_add(name, "cpu.");
    else if (text_among("heap allocs mutex block goroutine goroutineleak threadcreate growth contention",
                        last, length))
        keeping_add_name_part(name, last, length);
}

static const char *extension_of(const struct buffer *bytes)
{
    if (text_starts(bytes->bytes, "\x1f\x8b"))
        return "pb.gz";
    if (text_starts(bytes->bytes, "go 1."))
        return "trace";
    return foreign_text_length((const uint8_t *)bytes->bytes, bytes->length) == bytes->length ? "txt"
                                                                                              : "prof";
}

/* Returns 0, or the cause of the failure. */
static int save_in(struct buffer *directory, const char *url, const struct buffer *bytes, struct buffer *path)
{
    keeping_make_directories(directory);
    struct buffer stem = {0};
    path_join(&stem, directory->bytes, "");
    add_stem(&stem, url);
    struct output output;
    struct error ignored;
    if (output_open_new(&output, stem.bytes, 0600, &ignored)) {
        fwrite(bytes->bytes, 1, bytes->length, output.stream);
        output_commit_new(&output, extension_of(bytes), path, &ignored);
    }
    buffer_free(&stem);
    return output.cause;
}

void download_save(const char *url, const struct buffer *bytes, const struct http_options *options,
                   struct profile *profile, struct buffer *path)
{
    struct buffer directory = {0};
    for (size_t tried = 0; !path->length && keeping_next_place(&tried, &directory);) {
        if (options->is_one_of_many && *options->run_name)
            buffer_format(&directory, "/%s", options->run_name);
        const int cause = save_in(&directory, url, bytes, path);
        if (cause)
            profile_add_note(profile, NOTE_ID_UNSAVED,
                             "The capture could not be saved in %s: %s. Set PPROF_TMPDIR to a directory that "
                             "you can write to.",
                             directory.bytes, strerror(cause));
    }
    if (path->length)
        profile_add_note(profile, NOTE_ID_SAVED, "Saved %s %s", options->is_one_of_many ? "in" : "as",
                         options->is_one_of_many ? directory.bytes : path->bytes);
    buffer_free(&directory);
}
