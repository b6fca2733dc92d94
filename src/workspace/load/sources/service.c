#include "ptui/workspace/load/sources/service.h"

#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/formats/go/service_index.h"
#include "ptui/io/url.h"
#include "ptui/workspace/load/load.h"
#include "reading.h"

enum { PROFILES_OF_EVERY_SERVICE = 6, MEMBERS_ASKED = 3 };

static const struct service_profile usual[] = {
    {SERVICE_CPU_PROFILE, "cpu", "where CPU time goes (records for 30 seconds)"},
    {"heap", "heap", "what holds memory now"},
    {"allocs", "allocs", "what has allocated memory since the start"},
    {"goroutine", "goroutine", "what every goroutine is doing now"},
    {"mutex", "mutex", "who held locks that others waited for, if switched on"},
    {"block", "block", "who waited for channels and locks, if switched on"},
    {"goroutineleak", "goroutineleak", "goroutines that can never wake up"},
    {"threadcreate", "threadcreate", "what started the system's threads"},
    {SERVICE_TRACE, "trace", "when goroutines ran and what they waited for (records for 1 second)"},
};

bool service_needs_choice(const struct session_options *options)
{
    if (options->sources.count != 1 || options->pyroscope.url || options->http.seconds > 0)
        return false;
    const char *source = options->sources.items[0];
    const struct url_part path = url_split(source).path;
    const bool is_index = text_among("/debug/pprof /debug/pprof/", path.start, (size_t)path.length);
    return (url_is_bare(source) || (is_index && url_is_source(source))) && !url_seconds(source);
}

static void read_index(const char *page, struct service_profiles *profiles)
{
    service_index_read(page, &profiles->names);
    /* The trace comes last, so that the service's own profiles keep the numbers that people know. */
    for (size_t i = 0; i < COUNT_OF(usual) - 1; i++)
        if (intern_find_text(&profiles->names, usual[i].name) != NONE)
            vec_push(&profiles->list, usual[i]);
    for (uint32_t id = 0; profiles->list.count && id < intern_count(&profiles->names); id++) {
        const char *name = intern_text(&profiles->names, id);
        size_t i = 0;
        while (i < COUNT_OF(usual) && !text_equal(usual[i].name, name))
            i++;
        if (i == COUNT_OF(usual))
            vec_push(&profiles->list, (struct service_profile){name, name, "a profile of the service's own"});
    }
    if (profiles->list.count && intern_find_text(&profiles->names, SERVICE_TRACE) != NONE)
        vec_push(&profiles->list, usual[COUNT_OF(usual) - 1]);
}

bool service_list(const char *source, const struct http_options *http, struct service_profiles *profiles,
                  struct task *task, struct error *error)
{
    struct buffer index = {0};
    service_profile_url(&index, source, "", -1);
    struct http_reply reply;
    if (http_fetch(&(struct http_request){index.bytes}, http, &reply, task, error))
        read_index(buffer_text(&reply.body), profiles);
    else if (!reply.status)
        error_format(error, error->is_usage, "%s: %s", load_shown_name(source).text, error->message);
    buffer_free(&reply.body);
    buffer_free(&index);
    return reply.status != 0;
}

static bool list_types(const struct session_options *options, struct service_profiles *profiles,
                       struct task *task, struct error *error)
{
    struct pyroscope_catalog catalog = {0};
    const struct pyroscope server = {&options->pyroscope, &options->http, timestamp_now(), task};
    const bool ok = pyroscope_list(&server, &catalog, error) &&
                    (catalog.types.count || error_set(error, "Pyroscope lists no profile types"));
    for (size_t i = 0; ok && i < catalog.types.count; i++) {
        char *title = pyroscope_short_name(&catalog, catalog.types.items[i]);
        const char *id = intern_keep(&profiles->names, catalog.types.items[i]);
        vec_push(&profiles->list, (struct service_profile){id, intern_keep(&profiles->names, title), id});
        free(title);
    }
    pyroscope_catalog_free(&catalog);
    return ok;
}

bool service_offer(const struct session_options *options, struct service_profiles *profiles,
                   struct task *task, struct error *error)
{
    if (options->pyroscope.url)
        return list_types(options, profiles, task, error);
    const size_t first = reading_first_profile(options), count = options->sources.count - first;
    bool answered = false;
    for (size_t i = 0; !answered && i < count && i < MEMBERS_ASKED; i++)
        answered = service_list(options->sources.items[first + i], &options->http, profiles, task, error);
    if (!answered && count <= MEMBERS_ASKED)
        return false;
    if (!profiles->list.count)
        for (size_t i = 0; i < PROFILES_OF_EVERY_SERVICE; i++)
            vec_push(&profiles->list, usual[i]);
    return true;
}

int service_directory_length(const char *source)
{
    static const char *const endings[] = {SERVICE_INDEX_PATH, "/pprof/"};
    const struct url_part path = url_split(source).path;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *found = memmem(path.start, (size_t)path.length, endings[i], strlen(endings[i]));
        if (found)
            return (int)(found + strlen(endings[i]) - path.start);
    }
    return 0;
}

void service_profile_url(struct buffer *url, const char *source, const char *name, int64_t seconds)
{
    struct buffer path = {0};
    buffer_add_bytes(&path, url_split(source).path.start, (size_t)service_directory_length(source));
    buffer_format(&path, "%s%s", path.length ? "" : SERVICE_INDEX_PATH, name);
    url_rewrite(url, source, path.bytes, seconds);
    buffer_free(&path);
}

void service_profiles_free(struct service_profiles *profiles)
{
    vec_free(&profiles->list);
    intern_free(&profiles->names);
}
