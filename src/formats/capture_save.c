/* Keeping a copy of a capture, which cannot be taken again. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/formats/foreign.h"
#include "ptui/formats/url.h"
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
    buffer_add(name, "pprof.");
    add_name_part(name, url.host.start, url.host.length);
    if (text_among("profile heap allocs mutex block goroutine goroutineleak threadcreate growth contention",
                   last, (size_t)(end - last)))
        add_name_part(name, *last == 'p' ? "cpu" : last, *last == 'p' ? 3 : (int)(end - last));
}

static const char *extension_of(const struct buffer *bytes)
{
    if (text_starts(bytes->bytes, "\x1f\x8b"))
        return "pb.gz";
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

static bool write_all(int descriptor, const struct buffer *bytes)
{
    for (size_t done = 0; done < bytes->length;) {
        const ssize_t written = write(descriptor, bytes->bytes + done, bytes->length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return fsync(descriptor) == 0;
}

/* Takes the first free number. Neither call replaces a file, and not every file system has both. */
static bool put_in_place(struct fetched *capture, const char *draft, const char *directory)
{
    struct buffer *path = &capture->path;
    path_join(path, directory, "");
    if (!text_ends(buffer_text(path), "/"))
        buffer_add(path, "/");
    add_stem(path, capture->url.bytes);
    const char *extension = extension_of(&capture->bytes);
    const size_t stem = path->length;
    for (unsigned number = 1;; number++) {
        buffer_cut(path, stem);
        buffer_format(path, "%03u.%s", number, extension);
        if (renameat2(AT_FDCWD, draft, AT_FDCWD, path->bytes, RENAME_NOREPLACE) == 0)
            return true;
        if (errno != EEXIST && link(draft, path->bytes) == 0)
            return unlink(draft), true;
        if (errno != EEXIST)
            return false;
    }
}

/* Returns 0, or the cause of the failure. */
static int save_in(struct fetched *capture, struct buffer *directory, const struct http_options *options)
{
    if (options->is_one_of_many && *options->run_name)
        buffer_format(directory, "/%s", options->run_name);
    make_directories(directory->bytes);
    struct buffer draft = {0};
    path_join(&draft, directory->bytes, ".ptui-XXXXXX");
    const int descriptor = mkostemp(draft.bytes, O_CLOEXEC);
    const bool ok = descriptor >= 0 && write_all(descriptor, &capture->bytes) &&
                    put_in_place(capture, draft.bytes, directory->bytes);
    const int cause = ok ? 0 : errno;
    if (descriptor >= 0)
        close(descriptor);
    if (descriptor >= 0 && !ok)
        unlink(draft.bytes);
    if (!ok)
        buffer_cut(&capture->path, 0);
    buffer_free(&draft);
    return cause;
}

void capture_save(struct fetched *capture, const struct http_options *options, struct profile *profile)
{
    const char *temporary = getenv("TMPDIR");
    const char *const places[][2] = {{getenv("PPROF_TMPDIR"), ""},
                                     {getenv("HOME"), "/pprof"},
                                     {temporary && *temporary ? temporary : "/tmp", ""}};
    struct buffer directory = {0};
    for (size_t i = 0; !capture->path.length && i < COUNT_OF(places); i++) {
        if (!places[i][0] || !*places[i][0])
            continue;
        buffer_cut(&directory, 0);
        buffer_format(&directory, "%s%s", places[i][0], places[i][1]);
        const int cause = save_in(capture, &directory, options);
        if (cause)
            profile_add_slip(profile, SLIP_UNSAVED,
                             "The capture could not be saved in %s: %s. Set PPROF_TMPDIR to a directory that "
                             "you can write to.",
                             directory.bytes, strerror(cause));
    }
    if (capture->path.length)
        profile_add_slip(profile, SLIP_SAVED, "Saved %s %s", options->is_one_of_many ? "in" : "as",
                         options->is_one_of_many ? directory.bytes : capture->path.bytes);
    buffer_free(&directory);
}
