/* Keys may come in any order, so each member of the outermost object is shown to every reader, and the
 * format is decided at the end. */
#include "json.h"

#include <inttypes.h>

#include "formats/common/stack_text.h"
#include "formats/json/speedscope/speedscope.h"
#include "formats/json/v8/v8.h"
#include "ptui/base/text.h"

enum { QUOTED_LENGTH = 120, QUOTED_KEYS = 4 };

#define CHROME_TRACE                                                                                 \
    "is a Chrome trace, which ptui does not read: open it in speedscope and export it, or record a " \
    ".cpuprofile with node --cpu-prof"
#define FIREFOX_PROFILE                                                                                      \
    "is a Firefox Profiler file, which ptui does not read: open it at profiler.firefox.com, or record with " \
    "perf"

#define OPENTELEMETRY_PROFILE \
    "is an OpenTelemetry profile in JSON, which ptui does not read: export it as pprof"

/* Other JSON, by a key of its outermost object or of the first object in its list. */
static const struct {
    const char *key, *cause;
} others[] = {
    {"traceEvents", CHROME_TRACE},
    {"ph", CHROME_TRACE},
    {"snapshot",
     "is a V8 heap snapshot, which holds objects rather than stacks: open it in Chrome's DevTools, "
     "or record a .heapprofile with node --heap-prof"},
    {"libs", FIREFOX_PROFILE},
    {"pausedRanges", FIREFOX_PROFILE},
    {"resourceProfiles", OPENTELEMETRY_PROFILE},
    {"resource_profiles", OPENTELEMETRY_PROFILE},
    {"resourceSpans", "is an OpenTelemetry trace, not a profile: open it in a trace viewer"},
    {"resourceMetrics", "holds OpenTelemetry metrics, not a profile"},
    {"resourceLogs", "holds OpenTelemetry logs, not a profile"},
    {"root_frame", "is pyinstrument's own JSON, which ptui does not read: record with -r speedscope"},
    {"flamebearer", "is Pyroscope's flame graph JSON, which ptui does not read: export it as pprof"},
    {"sample_type",
     "is a report or a pprof profile as JSON, which ptui does not read: open the profile itself"},
};

struct document {
    struct json_input input;
    struct v8 v8;
    struct speedscope speedscope;
    const char *other; /* a cause from the table */
    struct buffer keys, complaint;
    size_t key_count;
    bool has_error;
};

static const char *after_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool mentions_profile(const char *line)
{
    static const char *const keys[] = {"\"callFrame\"", "\"functionName\"", "\"profiles\"", "\"traceEvents\"",
                                       "\"resourceProfiles\""};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strstr(line, keys[i]))
            return true;
    return false;
}

static bool starts_json(const char *line, const char *following)
{
    const bool is_indented = text_starts(line, "  ") || *line == '\t';
    line = after_space(line);
    if ((*line != '{' && *line != '[') ||
        (is_indented && !mentions_profile(line) && !mentions_profile(following)))
        return false;
    const char *next = after_space(*after_space(line + 1) ? line + 1 : following);
    if (!*next || !strchr(*line == '{' ? "\"}/" : "{]", *next))
        return false;
    /* A whole value on one line, with more below, is a line of a log. */
    const char *end = line + strlen(line);
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    return !*after_space(following) || (end[-1] != '}' && end[-1] != ']') || mentions_profile(line);
}

bool json_profile_probe(struct source_head *head)
{
    return starts_json(head->line, head->following);
}

static bool is_profile(const struct document *document)
{
    return document->v8.is_evident || document->speedscope.is_evident;
}

static void note_key(struct document *document)
{
    const char *key = buffer_text(&document->input.key);
    for (size_t i = 0; i < COUNT_OF(others) && !document->other; i++)
        document->other = text_equal(key, others[i].key) ? others[i].cause : NULL;
    document->has_error |= text_is_one_of(key, "error errors message errorMessage detail");
    if (document->key_count++ < QUOTED_KEYS)
        buffer_format(&document->keys, "%s\"%.40s\"", document->keys.length ? ", " : "", key);
}

/* The inspector's reply has the profile in "result" and "profile", and a server's its words in "error". */
static void take_members(struct document *document)
{
    struct json_input *input = &document->input;
    for (size_t depth = json_enter(input, TOKEN_OBJECT); depth && !input->failed;) {
        if (!json_next_member(input)) {
            depth--;
            continue;
        }
        note_key(document);
        const char *key = buffer_text(&input->key);
        const enum token_type type = json_peek(input);
        if (type == TOKEN_OBJECT && !is_profile(document) && text_is_one_of(key, "result profile error"))
            depth += json_enter(input, TOKEN_OBJECT);
        else if (type == TOKEN_TEXT && text_is_one_of(key, "error message errorMessage detail"))
            buffer_join(&document->complaint, ": ", json_take_text(input));
        else if (!v8_take_member(&document->v8, input) &&
                 !speedscope_take_member(&document->speedscope, input))
            json_skip(input);
    }
}

static void take_first_keys(struct document *document)
{
    struct json_input *input = &document->input;
    if (!json_enter(input, TOKEN_LIST) || json_peek(input) != TOKEN_OBJECT ||
        !json_enter(input, TOKEN_OBJECT))
        return;
    while (json_next_member(input)) {
        note_key(document);
        json_skip(input);
    }
}

static bool refuse_other(const struct document *document, struct error *error)
{
    if (document->other)
        return error_set(error, "%s", document->other);
    if (text_equal(buffer_text(&document->keys), "\"type\", \"data\""))
        return error_set(error, "is JSON, perhaps bpftrace's: if so, run that again without -f json");
    if (document->input.failed && document->input.is_malformed)
        return false;
    if (document->complaint.length)
        return error_set(error,
                         "is an error reply (\"%.*s\"), not a profile: check the address that it came from",
                         QUOTED_LENGTH, buffer_text(&document->complaint));
    if (document->has_error)
        return error_set(error, "is an error reply, not a profile: check the address that it came from");
    return error_set(error, "is JSON%s%s%s, but not a .cpuprofile, a .heapprofile or speedscope's format%s%s",
                     document->key_count ? " with " : "", buffer_text(&document->keys),
                     document->key_count > QUOTED_KEYS ? " and more" : "", document->input.failed ? ": " : "",
                     document->input.failed ? error->message : "");
}

static bool skip_rest(struct lines *lines, struct error *error)
{
    while (lines_next(lines)) {
        if (starts_json(lines->text, "") && (mentions_profile(lines->text) || lines->length == 1))
            return error_set(error,
                             "has more JSON after its profile, at line %" PRIu64
                             ": keep each profile in a file of its own, and name them all",
                             lines->number);
        lines_skip(lines);
    }
    return true;
}

bool json_profile_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct error *error = context->error;
    struct document document = {.v8.profile = profile, .speedscope.profile = profile};
    struct json_input *input = &document.input;
    json_input_open(input, lines->stream, lines->number + 1, error);
    if (json_peek(input) == TOKEN_LIST)
        take_first_keys(&document);
    else
        take_members(&document);
    lines->number = input->scanned_line - 1;
    bool ok =
        is_profile(&document) ? !input->failed && skip_rest(lines, error) : refuse_other(&document, error);
    if (ok && document.v8.is_evident)
        ok = v8_build(&document.v8, 1, context->builder, stack_text_most_frames(lines->stream), error);
    else if (ok)
        ok = speedscope_build(&document.speedscope, context->builder, stack_text_most_frames(lines->stream),
                              error);
    profile->stack_depth = STACKS_WITH_CALLERS;
    json_input_close(input);
    v8_free(&document.v8);
    speedscope_free(&document.speedscope);
    buffer_free(&document.keys);
    buffer_free(&document.complaint);
    return ok;
}
