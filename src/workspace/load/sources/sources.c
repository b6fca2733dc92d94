#include "ptui/workspace/load/sources/sources.h"

#include <sys/stat.h>
#include <unistd.h>

#include "lists.h"
#include "ptui/base/hash.h"
#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/io/url.h"
#include "ptui/workspace/load/load.h"

static bool take_pyroscope(struct session_options *options, bool for_catalog, struct error *error)
{
    const struct pyroscope_options *server = &options->pyroscope;
    const bool compares = pyroscope_compares(server);
    if (!server->url)
        return !(server->type || server->tenant || server->subject.selector || server->subject.from ||
                 server->subject.until || compares || for_catalog) ||
               error_usage(error, "a profile type, selector, range, tenant or catalog is for Pyroscope: add "
                                  "--pyroscope=URL");
    if (options->sources.count)
        return error_usage(error, "--pyroscope takes the place of files and URLs: leave them out, or give "
                                  "one as --base. A type goes after --profile_type");
    if (options->runs)
        return error_usage(error,
                           "--runs needs a file or URL for each run, and Pyroscope gives only their sum");
    if (compares && (options->bases.count || options->diff_bases.count))
        return error_usage(error, "compare with a file or with another range or selector, not both");
    vec_push(&options->sources, server->url);
    return true;
}

bool sources_expand(struct session_options *options, bool for_catalog, struct arena *texts,
                    struct error *error)
{
    return lists_expand(&options->sources, texts, error) && lists_expand(&options->bases, texts, error) &&
           lists_expand(&options->diff_bases, texts, error) && take_pyroscope(options, for_catalog, error);
}

bool sources_include_url(const struct session_options *options)
{
    for (size_t i = 0; i < options->sources.count; i++)
        if (url_is_source(options->sources.items[i]))
            return true;
    return false;
}

static bool is_stream(const char *source)
{
    struct stat status;
    return text_equal(source, "-") ||
           (stat(source, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool sources_are_files(const text_vec *sources)
{
    struct stat status;
    for (size_t i = 0; i < sources->count; i++)
        if (text_equal(sources->items[i], "-") || stat(sources->items[i], &status) != 0 ||
            !S_ISREG(status.st_mode))
            return false;
    return true;
}

static bool is_file(const char *source, const struct stat *file)
{
    struct stat status;
    const bool exists = text_equal(source, "-") ? fstat(STDIN_FILENO, &status) == 0
                                                : stat(source, &status) == 0 ||
                                                      (*source == '@' && stat(source + 1, &status) == 0);
    return exists && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

const char *sources_find_file(const struct session_options *options, const char *path)
{
    const text_vec *const lists[] = {&options->sources, &options->bases,    &options->diff_bases,
                                     &options->ops,     &options->base_ops, &options->record.command};
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (is_file(lists[list]->items[i], &file))
                return load_source_name(lists[list]->items[i]);
    return NULL;
}

const char *sources_unrepeatable(const struct session_options *options)
{
    for (size_t i = 0; i < options->sources.count; i++)
        if (is_stream(options->sources.items[i]))
            return load_source_name(options->sources.items[i]);
    for (size_t i = 0; i < options->ops.count; i++)
        if (is_stream(options->ops.items[i]))
            return load_source_name(options->ops.items[i]);
    return NULL;
}

bool sources_can_be_watched(const struct session_options *options)
{
    return options->sources.count && sources_are_files(&options->sources);
}

uint64_t sources_stamp(const struct session_options *options)
{
    const text_vec *const lists[] = {&options->sources, &options->bases, &options->diff_bases, &options->ops,
                                     &options->base_ops};
    uint64_t stamp = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            struct stat status;
            if (stat(lists[list]->items[i], &status) != 0 || !S_ISREG(status.st_mode))
                status = (struct stat){0};
            const int64_t marks[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                                     status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                     status.st_ctim.tv_nsec};
            stamp = hash_bytes(marks, sizeof marks, stamp);
        }
    }
    return stamp;
}

enum source_spelling source_spell(struct buffer *out, const char *source)
{
    if (url_is_source(source)) {
        const size_t start = out->length;
        url_shown(out, source);
        return text_equal(out->bytes + start, source) ? SPELT_WHOLE : SPELT_WITHOUT_SECRETS;
    }
    const bool mimics_option = (*source == '-' && source[1]) || *source == '@';
    buffer_format(out, "%s%s", mimics_option ? "./" : "", source);
    return is_stream(source) || text_starts(source, "/dev/fd/") || text_equal(source, "/dev/stdin")
               ? SPELT_AS_PIPE
               : SPELT_WHOLE;
}

const char *sources_saved_copy(const struct profile *profile)
{
    static const char opening[] = "Saved as ";
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct raw_note *note = &profile->notes.items[i];
        if (text_equal(note->id, NOTE_ID_SAVED) && text_starts(note->text, opening))
            return access(note->text + strlen(opening), R_OK) == 0 ? note->text + strlen(opening) : NULL;
    }
    return NULL;
}

bool sources_list_pyroscope(const struct session_options *options, struct pyroscope_catalog *catalog,
                            struct error *error)
{
    return pyroscope_list(&(struct pyroscope){&options->pyroscope, &options->http, timestamp_now()}, catalog,
                          error);
}
