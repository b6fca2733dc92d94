#include "capture.h"

#include "ptui/base/text.h"
#include "ptui/formats/url.h"

enum { GO_CPU_SECONDS = 30, LONGEST_COUNTDOWN = 1 << 20 };

/* Fills in the URL, and returns how long the service will record. */
static int64_t plan(struct fetched *capture, const char *source, const struct http_options *options)
{
    const struct url url = url_split(source);
    struct buffer path = {0};
    if (url.path.length > 1)
        buffer_add_bytes(&path, url.path.start, (size_t)url.path.length);
    else
        buffer_add(&path, "/debug/pprof/profile");
    url_rewrite(&capture->url, source, path.bytes, options->seconds > 0 ? options->seconds : 0);
    int64_t seconds = url_seconds(capture->url.bytes);
    if (!seconds && text_ends(path.bytes, "/pprof/profile"))
        seconds = GO_CPU_SECONDS;
    buffer_free(&path);
    return seconds < LONGEST_COUNTDOWN ? seconds : LONGEST_COUNTDOWN;
}

bool capture_take(struct fetched *capture, const char *source, const struct http_options *options,
                  struct profile *profile, struct task *task, struct error *error)
{
    const int64_t seconds = plan(capture, source, options);
    if (task) {
        task->bytes_read = task->bytes_expected = 0;
        task->recorded_at = task_clock() + seconds * 1000;
    }
    struct http_reply reply;
    const bool ok = http_fetch(&(struct http_request){capture->url.bytes, .seconds = seconds}, options,
                               &reply, task, error);
    capture->bytes = reply.body;
    if (!ok)
        return false;
    if (reply.is_html)
        return error_set(error,
                         "sent a web page (HTML), not a profile: use a path such as /debug/pprof/heap; "
                         "if the page is a login, give a token with --header");
    if (!capture->bytes.length)
        return error_set(error, "sent an empty reply: use a path such as /debug/pprof/heap");
    if (!options->unsaved)
        capture_save(capture, options, profile);
    return true;
}

void capture_free(struct fetched *capture)
{
    buffer_free(&capture->url);
    buffer_free(&capture->bytes);
    buffer_free(&capture->path);
}
