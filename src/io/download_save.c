#include "ptui/io/download_save.h"

#include <ctype.h>
#include <sys/stat.h>

#include "ptui/base/output.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/io/foreign.h"
#include "ptui/io/url.h"
#include "ptui/profile/builder.h"

enum { MAX_NAME_PART = 60 };

static void add_name_part(struct buffer *name, const char *text, int length)
{
    for (int i = 0; i < length && i < MAX_NAME_PART; i++)
        buffer_format(name, "%c", isalnum((unsigned char)text[i]) || strchr(".-", text[i]) ? text[i] : '_');
    buffer_add(name, ".");
}

static void add_stem(struct buffer *name, const char *source)
{
    const struct url url = url_split(source);
    const char *end = url.path.start + url.path.length, *last = end;
    while (last > url.path.start && last[-1] != '/')
        last--;
    const size_t length = (size_t)(end - last);
    buffer_add(name, "pprof.");
    add_name_part(name, url.host.start, url.host.length);
    if (text_among("profile", last, length))
        buffer_add(name, "cpu.");
    else if (text_among("heap allocs mutex block goroutine goroutineleak threadcreate growth contention",
                        last, length))
        add_name_part(name, last, (int)length);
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

static void make_directories(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

/* Returns 0, or the cause of the failure. */
static int save_in(struct buffer *directory, const char *url, const struct buffer *bytes, struct buffer *path)
{
    make_directories(directory->bytes);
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
    const char *temporary = getenv("TMPDIR");
    const char *const places[][2] = {{getenv("PPROF_TMPDIR"), ""},
                                     {getenv("HOME"), "/pprof"},
                                     {temporary && *temporary ? temporary : "/tmp", ""}};
    struct buffer directory = {0};
    for (size_t i = 0; !path->length && i < COUNT_OF(places); i++) {
        if (!places[i][0] || !*places[i][0])
            continue;
        buffer_cut(&directory, 0);
        buffer_format(&directory, "%s%s", places[i][0], places[i][1]);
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
