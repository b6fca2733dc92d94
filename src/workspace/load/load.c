#include "ptui/workspace/load/load.h"

#include <stdio.h>
#include <unistd.h>

#include "download_names.h"
#include "ptui/base/text.h"
#include "ptui/formats/table.h"
#include "ptui/io/download_save.h"
#include "ptui/io/url.h"
#include "ptui/profile/builder.h"

enum { GO_CPU_SECONDS = 30, GO_TRACE_SECONDS = 1, LONGEST_COUNTDOWN = 1 << 20 };

const char *load_source_name(const char *source)
{
    if (text_equal(source, "-"))
        return "standard input";
    return url_is_source(source) ? "a URL" : source;
}

struct source_name load_shown_name(const char *source)
{
    struct buffer shown = {0};
    /* A URL that lacks both its scheme and its port is taken for a file, but may still hold a token. */
    if (url_is_source(source) || (url_split(source).query.length && access(source, F_OK) != 0))
        url_shown(&shown, source);
    else
        buffer_add(&shown, load_source_name(source));
    struct source_name name;
    snprintf(name.text, sizeof name.text, "%s", buffer_text(&shown));
    buffer_free(&shown);
    return name;
}

static struct profile *give_up(struct profile *profile, struct error *error)
{
    error_format(error, error->is_usage, "%s: %s", profile->name, error->message);
    profile_free(profile);
    return NULL;
}

static bool read_stream(struct stream *stream, const struct load_binaries *binaries, struct profile *profile,
                        const struct task *task, struct error *error)
{
    const struct read_options options = {binaries->http.max_size, binaries->options, binaries->naming, task};
    return formats_read(stream, &options, profile, error);
}

struct download {
    struct buffer url; /* with the defaults filled in */
    struct buffer bytes;
    struct buffer path;      /* of the saved copy; empty if there is none */
    struct profile *profile; /* empty but for its name and notes */
};

/* Fills in the URL, and returns how long the service will record. */
static int64_t plan(struct download *download, const char *source, const struct http_options *options)
{
    const struct url url = url_split(source);
    struct buffer path = {0};
    if (url.path.length > 1)
        buffer_add_bytes(&path, url.path.start, (size_t)url.path.length);
    else
        buffer_add(&path, "/debug/pprof/profile");
    url_rewrite(&download->url, source, path.bytes, options->seconds > 0 ? options->seconds : 0);
    int64_t seconds = url_seconds(download->url.bytes);
    if (!seconds && text_ends(path.bytes, "/pprof/profile"))
        seconds = GO_CPU_SECONDS;
    else if (!seconds && text_ends(path.bytes, "/pprof/trace"))
        seconds = GO_TRACE_SECONDS;
    buffer_free(&path);
    return seconds < LONGEST_COUNTDOWN ? seconds : LONGEST_COUNTDOWN;
}

static bool fetch(struct download *download, const char *source, const struct http_options *options,
                  struct task *task, struct error *error)
{
    const int64_t seconds = plan(download, source, options);
    if (task) {
        task->bytes_read = task->bytes_expected = 0;
        task->recorded_at = task_clock() + seconds * 1000;
    }
    struct http_reply reply;
    const bool ok = http_fetch(&(struct http_request){download->url.bytes, .seconds = seconds}, options,
                               &reply, task, error);
    download->bytes = reply.body;
    if (!ok)
        return false;
    if (reply.is_html)
        return error_set(error,
                         "sent a web page (HTML), not a profile: use a path such as /debug/pprof/heap; "
                         "if the page is a login, give a token with --header");
    if (!download->bytes.length)
        return error_set(error, "sent an empty reply: use a path such as /debug/pprof/heap");
    if (!options->unsaved)
        download_save(download->url.bytes, &download->bytes, options, download->profile, &download->path);
    return true;
}

struct download *download_take(const char *url, const struct http_options *options, struct task *task,
                               struct error *error)
{
    struct download *download = memory_zeroed(1, sizeof *download);
    download->profile = profile_create(load_shown_name(url).text);
    if (task)
        task->reading = url;
    if (fetch(download, url, options, task, error))
        return download;
    download->profile = give_up(download->profile, error);
    download_free(download);
    return NULL;
}

struct profile *download_read(struct download *download, struct load_binaries binaries, struct task *task,
                              struct error *error)
{
    if (!download)
        return NULL;
    struct profile *profile = download->profile;
    download->profile = NULL;
    binaries.options.beside = NULL;
    const bool ok = read_stream(stream_from_memory(download->bytes.bytes, download->bytes.length), &binaries,
                                profile, task, error);
    if (ok && !binaries.http.no_symbols)
        download_ask_names(download->url.bytes, &binaries.options, &binaries.http, profile, task);
    if (!ok && download->path.length)
        error_format(error, false, "%s (the reply is saved as %s)", error->message, download->path.bytes);
    download_free(download);
    return ok ? profile : give_up(profile, error);
}

void download_free(struct download *download)
{
    if (!download)
        return;
    buffer_free(&download->url);
    buffer_free(&download->bytes);
    buffer_free(&download->path);
    profile_free(download->profile);
    free(download);
}

struct profile *load_profile(const char *source, struct task *task, struct error *error)
{
    return load_profile_with(source, (struct load_binaries){0}, task, error);
}

struct profile *load_profile_with(const char *source, struct load_binaries binaries, struct task *task,
                                  struct error *error)
{
    if (url_is_source(source))
        return download_read(download_take(source, &binaries.http, task, error), binaries, task, error);
    binaries.options.beside = text_equal(source, "-") ? NULL : source;
    struct profile *profile = profile_create(load_shown_name(source).text);
    if (task) {
        task->reading = source;
        task->recorded_at = 0;
    }
    struct stream *stream = stream_open_file(source, task, error);
    return stream && read_stream(stream, &binaries, profile, task, error) ? profile : give_up(profile, error);
}
