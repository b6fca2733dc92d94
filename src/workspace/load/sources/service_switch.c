/* From the sources that the user gave to those of the same service's other profiles. */
#include <strings.h>

#include "ptui/base/text.h"
#include "ptui/io/url.h"
#include "ptui/workspace/load/load.h"
#include "ptui/workspace/load/sources/service.h"
#include "reading.h"

/* Returns the end of the URL's path, which names the profile; `start` is NULL unless it is a service's. */
static struct url_part name_in(const char *source)
{
    const struct url_part path = url_split(source).path;
    const int directory = service_directory_length(source);
    if (!url_is_source(source) || (!directory && path.length > 1))
        return (struct url_part){0};
    if (!directory)
        return (struct url_part){SERVICE_CPU_PROFILE, (int)strlen(SERVICE_CPU_PROFILE)};
    return (struct url_part){path.start + directory, path.length - directory};
}

static bool is_named(const char *source, const char *name)
{
    const struct url_part own = name_in(source);
    return own.start && text_among(name, own.start, (size_t)own.length);
}

bool service_has_others(const struct session_options *options, struct error *error)
{
    for (size_t i = reading_first_profile(options); !options->pyroscope.url && i < options->sources.count;
         i++) {
        const char *source = options->sources.items[i];
        if (!url_is_source(source))
            return error_set(error, "%s is not a running service", load_source_name(source));
        if (!name_in(source).start)
            return error_set(error, "%s is not under a service's /debug/pprof/",
                             load_shown_name(source).text);
    }
    return true;
}

bool service_is_open(const struct session_options *options, const struct service_profile *profile)
{
    if (options->pyroscope.url)
        return text_equal(options->pyroscope.type, profile->title) ||
               text_equal(options->pyroscope.type, profile->name);
    for (size_t i = reading_first_profile(options); i < options->sources.count; i++)
        if (!is_named(options->sources.items[i], profile->name))
            return false;
    return true;
}

const struct service_profile *service_find(const struct service_profiles *profiles, const char *typed,
                                           struct error *error)
{
    const struct service_profile *started = NULL;
    size_t starts = 0;
    int64_t number = 0;
    const bool is_number = text_to_integer(typed, &number);
    for (size_t i = 0; i < profiles->list.count; i++) {
        const struct service_profile *profile = &profiles->list.items[i];
        if (is_number ? number == (int64_t)i + 1
                      : strcasecmp(typed, profile->title) == 0 || text_equal(typed, profile->name))
            return profile;
        /* So that "go" is goroutine, though it starts goroutineleak too. */
        if (strncasecmp(profile->title, typed, strlen(typed)) == 0 &&
            !(started && text_starts(profile->title, started->title))) {
            started = profile;
            starts++;
        }
    }
    if (starts == 1)
        return started;
    error_format(error, true, "The service has %s like \"%s\".", starts ? "several profiles" : "no profile",
                 typed);
    return NULL;
}

/* The length that the user gave for one profile serves for the CPU's and a trace; it would make the others
 * differences.
 */
static int64_t seconds_for(const struct session_options *given, const struct service_profile *profile)
{
    if (!text_is_one_of(profile->name, SERVICE_CPU_PROFILE " " SERVICE_TRACE))
        return 0;
    return given->http.seconds > 0 ? given->http.seconds : url_seconds(vec_last(&given->sources));
}

static text_vec sources_for(const struct session_options *given, const char *name, struct arena *arena)
{
    struct intern seen = {0};
    text_vec sources = {0};
    if (reading_first_profile(given))
        vec_push(&sources, given->sources.items[0]);
    for (size_t i = sources.count; i < given->sources.count; i++) {
        struct buffer url = {0};
        service_profile_url(&url, given->sources.items[i], name, -1);
        const uint32_t fresh = intern_count(&seen);
        if (intern_add_text(&seen, url.bytes) == fresh)
            vec_push(&sources, arena_text(arena, url.bytes));
        buffer_free(&url);
    }
    const text_vec kept = {.items = arena_copy(arena, sources.items, sources.count * sizeof *sources.items),
                           .count = sources.count};
    vec_free(&sources);
    intern_free(&seen);
    return kept;
}

struct session_options service_options(const struct session_options *given,
                                       const struct service_profile *profile, int64_t seconds,
                                       struct arena *arena)
{
    struct session_options options = *given;
    options.bases = options.diff_bases = options.ops = options.base_ops = (text_vec){0};
    if (given->pyroscope.url) {
        options.pyroscope.type = arena_text(arena, profile->title);
        return options;
    }
    if (!service_is_open(given, profile)) {
        options.sources = sources_for(given, profile->name, arena);
        options.http.seconds = seconds_for(given, profile);
    }
    if (seconds > 0)
        options.http.seconds = seconds;
    return options;
}
