#include "ptui/cli/options.h"

#include <time.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/workspace/load/sources/sources.h"
#include "recording.h"
#include "retired.h"

enum {
    FILE_INTERVAL = 500,
    PROCESS_INTERVAL = 2000,
    FETCH_INTERVAL = 5000,
    SHORTEST_INTERVAL = 100,
    LONGEST_INTERVAL = 24 * 3600 * 1000
};

#define FIELD(member) .offset = offsetof(struct command, member)

static const struct option options[] = {
    {"output", OPTION_TEXT, FIELD(output), "FILE", "write the report there", .heading = "How to report"},
    {"json", OPTION_SWITCH, FIELD(report.json), .help = "write the report as JSON, with exact values"},
    {"flat", OPTION_CHOICE, TOP_FLAT, FIELD(report.sort), .help = "sort by flat (the default)"},
    {"cum", OPTION_CHOICE, TOP_CUM, FIELD(report.sort), .help = "sort by cum"},
    {"depth", OPTION_COUNT, FIELD(report.depth), "N", "stop a tree N levels below its root"},
    {"unfold", OPTION_SWITCH, FIELD(report.unfold), .help = "show recursion in trees call by call"},
    {"add_comment", OPTION_LIST, FIELD(session.comments), "TEXT", "add a comment to the profile"},
    {"compact_labels", OPTION_SWITCH, FIELD(ignored)},
    {"base", OPTION_LIST, FIELD(session.bases), "FILE", "compare with this earlier profile",
     .heading = "Several profiles"},
    {"diff_base", OPTION_LIST, FIELD(session.diff_bases), "FILE",
     "the same; --proto then keeps the two apart"},
    {"ops", OPTION_LIST, FIELD(session.ops), "N|FILE",
     "show figures per op: a count, or go test -bench's output"},
    {"base_ops", OPTION_LIST, FIELD(session.base_ops), "N|FILE", "the same for the base; once for each"},
    {"runs", OPTION_SWITCH, FIELD(session.runs),
     .help = "each source and base is a run: judge by their spread"},
    {"fail_above", OPTION_TEXT, FIELD(fail_above), "PERCENT",
     "exit with 3 if the total grew by more, beyond noise"},
    {"source_label", OPTION_SWITCH, FIELD(session.source_label),
     .help = "label each sample of a sum with its file or host"},
    {"source_path", OPTION_TEXT, FIELD(session.source_path), "DIRS", "look for source here first (a:b:c)",
     .heading = "Source and binaries"},
    {"base_source", OPTION_TEXT, FIELD(session.base_source), "DIR",
     "the base's source, to align lines; or git:REV"},
    {"binary_path", OPTION_TEXT, FIELD(session.binary_path), "DIRS", "look for binaries here first (a:b:c)"},
    {"symbolize", OPTION_TEXT, FIELD(session.symbolize), "MODE",
     "none, fastlocal (no lines) or force (name anew)"},
    {"buildid", OPTION_TEXT, FIELD(session.build_id), "ID", "take this as the program's build id"},
    {"tools", OPTION_TEXT, FIELD(ignored_text), "PATH"},
    {"all_frames", OPTION_SWITCH, FIELD(session.all_frames),
     .help = "keep the frames that the profile asks to drop"},
    {"intel_syntax", OPTION_SWITCH, FIELD(session.intel_syntax),
     .help = "write x86 assembly in Intel's syntax, not AT&T's"},
    {"record", OPTION_OPTIONAL, FIELD(record), "KIND",
     "run the command after --: cpu (the default), wait, heap", .heading = "Recording"},
    {"pid", OPTION_COUNT, FIELD(session.record.pid), "N",
     "record a running process, for --seconds (10) or --live"},
    {"save", OPTION_TEXT, FIELD(session.record.save), "FILE", "keep the recording there, not in ~/pprof"},
    {"repeat", OPTION_COUNT, FIELD(session.record.repeat), "N", "record N runs"},
    {"recorder", OPTION_TEXT, FIELD(session.record.recorder), "NAME",
     "use this profiler, such as native or cprofile"},
    {"live", OPTION_OPTIONAL, FIELD(live), "INTERVAL",
     "keep fetching (every 5s), or reload files that change", .heading = "Running services"},
    {"live_view", OPTION_TEXT, FIELD(live_view), "VIEW",
     "latest (the default), sum, or change since the first"},
    {"seconds", OPTION_COUNT, FIELD(session.http.seconds), "N",
     "record a service or a process for N seconds"},
    {"timeout", OPTION_NUMBER, FIELD(session.http.timeout), "N", "give up on a URL after N seconds"},
    {"header", OPTION_LIST, FIELD(session.http.headers), "TEXT", "send 'Name: value', or the lines of @FILE"},
    {"tls_ca", OPTION_TEXT, FIELD(session.http.tls_ca), "FILE", "trust these certificates, not the system's"},
    {"tls_cert", OPTION_TEXT, FIELD(session.http.tls_cert), "FILE", "show the server this certificate"},
    {"tls_key", OPTION_TEXT, FIELD(session.http.tls_key), "FILE", "the key of that certificate"},
    {"unix_socket", OPTION_TEXT, FIELD(session.http.unix_socket), "PATH", "reach URLs through this socket"},
    {"pyroscope", OPTION_TEXT, FIELD(session.pyroscope.url), "URL",
     "get the profile from this Grafana Pyroscope", .heading = "Pyroscope"},
    {"tenant", OPTION_TEXT, FIELD(session.pyroscope.tenant), "ID", "as this tenant"},
    {"catalog", OPTION_SWITCH, FIELD(catalog), .help = "list its profile types and services"},
    {"profile_type", OPTION_TEXT, FIELD(session.pyroscope.type), "TYPE",
     "which type: cpu, heap, or a whole id"},
    {"selector", OPTION_TEXT, FIELD(session.pyroscope.subject.selector), "LABELS",
     "a service's name, or {region=\"eu\"}"},
    {"from", OPTION_TEXT, FIELD(session.pyroscope.subject.from), "TIME",
     "-1h (the default), RFC 3339 or Unix time"},
    {"until", OPTION_TEXT, FIELD(session.pyroscope.subject.until), "TIME", "the same, or now (the default)"},
    {"base_selector", OPTION_TEXT, FIELD(session.pyroscope.base.selector), "LABELS",
     "compare with these labels"},
    {"base_from", OPTION_TEXT, FIELD(session.pyroscope.base.from), "TIME",
     "compare with a range that starts then"},
    {"base_until", OPTION_TEXT, FIELD(session.pyroscope.base.until), "TIME", "or that ends then"},
    {"max_size", OPTION_SIZE, FIELD(session.http.max_size), "SIZE",
     "read a source of up to this size, unpacked (1G)", .heading = "Other options"},
    {"mouse", OPTION_SWITCH, FIELD(mouse), .help = "--mouse=false leaves the mouse to the terminal"},
    {"config", OPTION_TEXT, FIELD(config), "FILE", "read settings from there, or none"},
    {"completion", OPTION_TEXT, FIELD(completion), "SHELL",
     "print the completion script for bash, zsh or fish"},
    {"help", OPTION_SWITCH, FIELD(help), .help = "print this text"},
    {"h", OPTION_SWITCH, FIELD(help)},
    {"version", OPTION_SWITCH, FIELD(version), .help = "print the version, and what was built in"},
};

struct option_table command_options(void)
{
    return (struct option_table){options, COUNT_OF(options)};
}

struct parser {
    struct command *command;
    char *const *next, *const *end;
    const char *name, *value; /* of the option at hand; `value` is NULL without = */
    size_t length;
};

static void take_value(struct parser *parser)
{
    if (!parser->value && parser->next < parser->end)
        parser->value = *parser->next++;
}

static bool choose_report(struct parser *parser, const struct report_kind *kind, struct error *error)
{
    struct report_options *report = &parser->command->report;
    bool chosen = true;
    if (kind->argument == ARGUMENT_REQUIRED)
        take_value(parser);
    if (kind->argument == ARGUMENT_REQUIRED && !parser->value)
        return error_usage(error, "%s needs a value: --%s=%s", kind->name, kind->name, kind->value);
    if (kind->argument == ARGUMENT_NONE && !option_parse_switch(kind->name, parser->value, &chosen, error))
        return false;
    if (!chosen)
        return true;
    if (report->kind && report->kind != kind && (report->kind->text != kind->text || kind->extension))
        return error_usage(error, "choose one report, not both --%s and --%s", report->kind->name,
                           kind->name);
    report->kind = kind;
    report->argument = kind->argument == ARGUMENT_NONE ? NULL : parser->value;
    return true;
}

static bool parse_option(struct parser *parser, const char *argument, struct error *error)
{
    parser->name = argument + (argument[1] == '-' ? 2 : 1);
    parser->length = strcspn(parser->name, "=");
    parser->value = parser->name[parser->length] ? parser->name + parser->length + 1 : NULL;
    for (size_t i = 0; report_kind_at(i); i++)
        if (option_is_named(report_kind_at(i)->name, parser->name, parser->length))
            return choose_report(parser, report_kind_at(i), error);

    const struct option *own = option_find(command_options(), parser->name, parser->length);
    const struct option *option = own ? own : option_find(query_options(), parser->name, parser->length);
    const char *advice = option ? NULL : retired_option_advice(parser->name, parser->length);
    if (advice)
        return error_usage(error, "%.*s: %s", (int)strcspn(argument, "="), argument, advice);
    if (!option)
        return error_usage(error, "unknown option %.*s; ptui --help lists them", (int)strcspn(argument, "="),
                           argument);
    parser->command->chose_source_label |= text_equal(option->name, "source_label");
    parser->command->chose_pid |= text_equal(option->name, "pid");
    parser->command->chose_repeat |= text_equal(option->name, "repeat");
    parser->command->chose_sort |= text_is_one_of(option->name, "flat cum");
    if (option_needs_value(option))
        take_value(parser);
    if (text_equal(option->name, "fail_above") && parser->value &&
        !gate_parse_limit(parser->value, &parser->command->growth_limit, error))
        return false;
    return own ? option_apply(option, parser->command, parser->value, error)
               : query_set(&parser->command->query, option, parser->value, error);
}

/* pprof asks for the detail of names as a mode of --symbolize. */
static bool take_name_detail(struct command *command, struct error *error)
{
    static const char prefix[] = "demangle=";
    static const char *const details[DETAIL_COUNT] = {"default", "templates", "full", "none"};
    const char *modes = command->session.symbolize;
    struct buffer mode = {0};
    bool ok = true;
    while (ok && text_next_item(&modes, ':', &mode)) {
        if (!text_starts(mode.bytes, prefix))
            continue;
        enum name_detail detail = DETAIL_SHORT;
        while (detail < DETAIL_COUNT && !text_equal(mode.bytes + strlen(prefix), details[detail]))
            detail++;
        command->query.detail = detail;
        ok = detail < DETAIL_COUNT ||
             error_usage(error, "symbolize: %s is unknown; demangle is default, templates, full or none",
                         mode.bytes);
    }
    buffer_free(&mode);
    return ok;
}

/* Returns the milliseconds in "10", "500ms" or "1m30s"; 0 for anything else. */
static int64_t parse_interval(const char *text)
{
    const bool is_bare = !text[strspn(text, "0123456789.")];
    struct buffer span = {0};
    buffer_format(&span, "%s%s", text, is_bare ? "s" : "");
    int64_t milliseconds = 0;
    const bool ok = timestamp_parse_span(span.bytes, &milliseconds);
    buffer_free(&span);
    return ok ? milliseconds : 0;
}

static bool take_view(struct command *command, struct error *error)
{
    enum live_view view = VIEW_LATEST;
    while (command->live_view && view < VIEW_COUNT && !text_equal(command->live_view, live_view_name(view)))
        view++;
    command->session.live_view = view;
    return view < VIEW_COUNT ||
           error_usage(error, "live_view is latest, sum or change, not \"%s\"", command->live_view);
}

static bool take_live_options(struct command *command, struct error *error)
{
    if (!command->live || text_equal(command->live, "false"))
        return !command->live_view || error_usage(error, "--live_view needs --live");
    if (command->report.kind || command->output)
        return error_usage(error,
                           "--live is for the screen, and a report is written once: leave out one of them");
    const int64_t usual = command->chose_pid                          ? PROCESS_INTERVAL
                          : sources_can_be_watched(&command->session) ? FILE_INTERVAL
                                                                      : FETCH_INTERVAL;
    const int64_t interval =
        !*command->live || text_equal(command->live, "true") ? usual : parse_interval(command->live);
    if (interval < SHORTEST_INTERVAL || interval > LONGEST_INTERVAL)
        return error_usage(error, "live needs an interval from 100ms to 24h, such as 10s, not \"%s\"",
                           command->live);
    command->session.live_milliseconds = interval;
    return take_view(command, error);
}

static void name_run(struct http_options *http)
{
    const time_t now = time(NULL);
    struct tm utc;
    const size_t length =
        strftime(http->run_name, sizeof http->run_name, "run-%Y%m%d-%H%M%S", gmtime_r(&now, &utc));
    snprintf(http->run_name + length, sizeof http->run_name - length, "-%d", (int)getpid());
}

bool command_parse(struct command *command, int count, char *const *arguments, struct error *error)
{
    *command = (struct command){.query = query_default(), .report.depth = -1, .mouse = true};
    _Static_assert(offsetof(struct command, session) == 0, "one table has the offsets into both");
    command->session.spelling = command_options();
    struct parser parser = {.command = command, .next = arguments + (count > 0), .end = arguments + count};
    for (bool only_sources = false; parser.next < parser.end;) {
        const char *argument = *parser.next++;
        if (only_sources && command->record)
            vec_push(&command->session.record.command, argument);
        else if (only_sources || argument[0] != '-' || !argument[1])
            vec_push(&command->session.sources, argument);
        else if (text_equal(argument, "--"))
            only_sources = true;
        else if (!parse_option(&parser, argument, error))
            return command->record && command->session.sources.count
                       ? recording_refuse_sources(command, error)
                       : false;
    }
    name_run(&command->session.http);
    command->session.trim_path = command->query.trim_path;
    command->chose_report = command->report.kind != NULL;
    if ((command->report.json || command->fail_above) && !command->report.kind)
        command->report.kind = report_kind_at(0);
    if (command->report.json && !command->report.kind->json)
        return error_usage(error, "--%s has no JSON form", command->report.kind->name);
    return take_name_detail(command, error) && take_live_options(command, error) &&
           recording_take_options(command, error);
}

bool command_shows_screen(const struct command *command)
{
    return !command->report.kind && !command->output && isatty(STDOUT_FILENO);
}

void command_free(struct command *command)
{
    arena_free(&command->texts);
    vec_free(&command->session.sources);
    vec_free(&command->session.bases);
    vec_free(&command->session.diff_bases);
    vec_free(&command->session.ops);
    vec_free(&command->session.base_ops);
    vec_free(&command->session.comments);
    vec_free(&command->session.record.command);
    vec_free(&command->session.http.headers);
}
