/* Keys may come in any order, so each member of the outermost object is shown to every reader, and the
 * format is decided at the end. */
#include "json.h"

#include <inttypes.h>

#include "formats/common/stack_text.h"
#include "formats/heap/heap.h"
#include "formats/json/chrome/chrome.h"
#include "formats/json/firefox/firefox.h"
#include "formats/json/speedscope/speedscope.h"
#include "formats/json/v8/v8.h"
#include "formats/otlp/otlp.h"
#include "ptui/base/text.h"

enum { QUOTED_LENGTH = 120, QUOTED_KEYS = 4 };

/* Other JSON, by a key of its outermost object or of the first object in its list. */
static const struct {
    const char *key, *cause;
} others[] = {
    {"snapshot",
     "is a V8 heap snapshot, which holds objects rather than stacks: open it in Chrome's DevTools, "
     "or record a .heapprofile with node --heap-prof"},
    {"resourceSpans", "is an OpenTelemetry trace, not a profile: open it in a trace viewer"},
    {"resourceMetrics", "holds OpenTelemetry metrics, not a profile"},
    {"resourceLogs", "holds OpenTelemetry logs, not a profile"},
    {"root_frame", "is pyinstrument's own JSON, which ptui does not read: record with -r speedscope"},
    {"flamebearer", "is Pyroscope's flame graph JSON, which ptui does not read: export it as pprof"},
    {"sample_type",
     "is a report or a pprof profile as JSON, which ptui does not read: open the profile itself"},
};

/* The formats that are read from a tree, with the keys of the outermost object that they need. */
static const struct tree_format {
    const char *keys;
    bool (*is_evident)(const struct json_tree *tree, struct json_value root);
    bool (*build)(const struct json_tree *tree, struct json_value root, const struct read_context *context);
} tree_formats[] = {
    {FIREFOX_KEYS, firefox_is_evident, firefox_build},
    {DHAT_KEYS, dhat_is_evident, dhat_build},
    {OTLP_KEYS, otlp_is_evident, otlp_read_json},
};

struct document {
    struct json_input input;
    struct v8 v8;
    struct speedscope speedscope;
    struct chrome chrome;
    struct json_tree tree; /* for the formats of the table below */
    bool is_firefox;       /* whose "shared" is not speedscope's */
    const char *other;     /* a cause from the table */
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
    static const char *const keys[] = {"\"callFrame\"",   "\"functionName\"",     "\"profiles\"",
                                       "\"traceEvents\"", "\"resourceProfiles\"", "\"resource_profiles\"",
                                       "\"stackTable\"",  "\"dhatFileVersion\"",  "\"ph\":"};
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
    return document->v8.is_evident || document->speedscope.is_evident || document->chrome.is_evident;
}

static void note_key(void *context)
{
    struct document *document = context;
    const char *key = buffer_text(&document->input.key);
    for (size_t i = 0; i < COUNT_OF(others) && !document->other; i++)
        document->other = text_equal(key, others[i].key) ? others[i].cause : NULL;
    document->has_error |= text_is_one_of(key, "error errors message errorMessage detail");
    if (document->key_count++ < QUOTED_KEYS)
        buffer_format(&document->keys, "%s\"%.40s\"", document->keys.length ? ", " : "", key);
}

static void take_trace(struct document *document)
{
    document->chrome.is_evident = true;
    chrome_take_events(&document->chrome, &document->input, note_key, document);
}

static bool is_for_tree(struct document *document, const char *key)
{
    document->is_firefox |= text_is_one_of(key, "meta libs threads");
    for (size_t i = 0; i < COUNT_OF(tree_formats); i++)
        if (text_is_one_of(key, tree_formats[i].keys))
            return !is_profile(document) && (document->is_firefox || !text_equal(key, "shared"));
    return false;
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
        else if (type == TOKEN_LIST && text_equal(key, "traceEvents"))
            take_trace(document);
        else if (is_for_tree(document, key))
            json_tree_take_member(&document->tree, input);
        else if (!v8_take_member(&document->v8, input) &&
                 !speedscope_take_member(&document->speedscope, input))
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
    return error_set(error, "is JSON%s%s%s, but not a profile that ptui reads%s%s",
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

static bool build(struct document *document, const struct read_context *context)
{
    const uint64_t most_frames = stack_text_most_frames(context->stream);
    const struct json_value root = json_tree_finish(&document->tree);
    for (size_t i = 0; !is_profile(document) && i < COUNT_OF(tree_formats); i++)
        if (tree_formats[i].is_evident(&document->tree, root))
            return !document->input.failed && tree_formats[i].build(&document->tree, root, context) &&
                   skip_rest(context->lines, context->error);
    if (!is_profile(document))
        return refuse_other(document, context->error);
    if (document->input.failed || !skip_rest(context->lines, context->error))
        return false;
    return document->chrome.is_evident ? chrome_build(&document->chrome, most_frames, context->error)
           : document->v8.is_evident
               ? v8_build(&document->v8, 1, context->builder, most_frames, context->error)
               : speedscope_build(&document->speedscope, context->builder, most_frames, context->error);
}

bool json_profile_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct document document = {.v8.profile = profile,
                                .speedscope.profile = profile,
                                .chrome.builder = context->builder,
                                .tree.skipped = FIREFOX_UNUSED_KEYS " " DHAT_UNUSED_KEYS};
    struct json_input *input = &document.input;
    json_input_open(input, lines->stream, lines->number + 1, context->error);
    if (json_peek(input) == TOKEN_LIST)
        chrome_take_events(&document.chrome, input, note_key, &document);
    else
        take_members(&document);
    lines->number = input->scanned_line - 1;
    const bool ok = build(&document, context);
    profile->stack_depth = STACKS_WITH_CALLERS;
    json_input_close(input);
    v8_free(&document.v8);
    speedscope_free(&document.speedscope);
    chrome_free(&document.chrome);
    json_tree_free(&document.tree);
    buffer_free(&document.keys);
    buffer_free(&document.complaint);
    return ok;
}
