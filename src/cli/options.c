#include "ptui/cli/options.h"

#include <time.h>
#include <unistd.h>

#include "live_options.h"

#include "ptui/base/text.h"
#include "retired.h"

#define FIELD(member) .offset = offsetof(struct command, member)

static const struct option options[] = {
    {"output", OPTION_TEXT, FIELD(output), "FILE", "write the report there", .heading = "How to report"},
    {"json", OPTION_SWITCH, FIELD(report.json), .help = "write the report as JSON, with exact values"},
    {"flat", OPTION_CHOICE, TOP_FLAT, FIELD(report.sort), .help = "sort by flat (the default)"},
    {"cum", OPTION_CHOICE, TOP_CUM, FIELD(report.sort), .help = "sort by cum"},
    {"depth", OPTION_COUNT, FIELD(report.depth), "N", "stop a tree N levels below its root"},
    {"unfold", OPTION_SWITCH, FIELD(report.unfold), .help = "show recursion in trees call by call"},
    {"add_comment", OPTION_LIST, FIELD(workspace.comments), "TEXT", "add a comment to the profile"},
    {"compact_labels", OPTION_SWITCH, FIELD(ignored)},
    {"base", OPTION_LIST, FIELD(workspace.bases), "FILE", "compare with this earlier profile",
     .heading = "Several profiles"},
    {"diff_base", OPTION_LIST, FIELD(workspace.diff_bases), "FILE",
     "the same; --proto then keeps the two apart"},
    {"source_label", OPTION_SWITCH, FIELD(workspace.source_label),
     .help = "label each sample of a sum with its file or host"},
    {"source_path", OPTION_TEXT, FIELD(workspace.source_path), "DIRS", "look for source here first (a:b:c)",
     .heading = "Source and binaries"},
    {"binary_path", OPTION_TEXT, FIELD(workspace.binary_path), "DIRS",
     "look for binaries here first (a:b:c)"},
    {"symbolize", OPTION_TEXT, FIELD(workspace.symbolize), "MODE",
     "none, fastlocal (no lines) or force (name anew)"},
    {"buildid", OPTION_TEXT, FIELD(workspace.build_id), "ID", "take this as the program's build id"},
    {"tools", OPTION_TEXT, FIELD(ignored_text), "PATH"},
    {"all_frames", OPTION_SWITCH, FIELD(workspace.all_frames),
     .help = "keep the frames that the profile asks to drop"},
    {"intel_syntax", OPTION_SWITCH, FIELD(workspace.intel_syntax),
     .help = "write x86 assembly in Intel's syntax, not AT&T's"},
    {"live", OPTION_OPTIONAL, FIELD(live), "INTERVAL",
     "keep fetching (every 5s), or reload files that change", .heading = "Running services"},
    {"live_view", OPTION_TEXT, FIELD(live_view), "VIEW",
     "latest (the default), sum, or change since the first"},
    {"seconds", OPTION_COUNT, FIELD(workspace.http.seconds), "N", "have a service record for N seconds"},
    {"timeout", OPTION_NUMBER, FIELD(workspace.http.timeout), "N", "give up on a URL after N seconds"},
    {"header", OPTION_LIST, FIELD(workspace.http.headers), "TEXT",
     "send 'Name: value', or the lines of @FILE"},
    {"tls_ca", OPTION_TEXT, FIELD(workspace.http.tls_ca), "FILE",
     "trust these certificates, not the system's"},
    {"tls_cert", OPTION_TEXT, FIELD(workspace.http.tls_cert), "FILE", "show the server this certificate"},
    {"tls_key", OPTION_TEXT, FIELD(workspace.http.tls_key), "FILE", "the key of that certificate"},
    {"unix_socket", OPTION_TEXT, FIELD(workspace.http.unix_socket), "PATH", "reach URLs through this socket"},
    {"pyroscope", OPTION_TEXT, FIELD(workspace.pyroscope.url), "URL",
     "get the profile from this Grafana Pyroscope", .heading = "Pyroscope"},
    {"tenant", OPTION_TEXT, FIELD(workspace.pyroscope.tenant), "ID", "as this tenant"},
    {"catalog", OPTION_SWITCH, FIELD(catalog), .help = "list its profile types and services"},
    {"profile_type", OPTION_TEXT, FIELD(workspace.pyroscope.type), "TYPE",
     "which type: cpu, heap, or a whole id"},
    {"selector", OPTION_TEXT, FIELD(workspace.pyroscope.subject.selector), "LABELS",
     "a service's name, or {region=\"eu\"}"},
    {"from", OPTION_TEXT, FIELD(workspace.pyroscope.subject.from), "TIME",
     "-1h (the default), RFC 3339 or Unix time"},
    {"until", OPTION_TEXT, FIELD(workspace.pyroscope.subject.until), "TIME",
     "the same, or now (the default)"},
    {"base_selector", OPTION_TEXT, FIELD(workspace.pyroscope.base.selector), "LABELS",
     "compare with these labels"},
    {"base_from", OPTION_TEXT, FIELD(workspace.pyroscope.base.from), "TIME",
     "compare with a range that starts then"},
    {"base_until", OPTION_TEXT, FIELD(workspace.pyroscope.base.until), "TIME", "or that ends then"},
    {"max_size", OPTION_SIZE, FIELD(workspace.http.max_size), "SIZE",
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
    if (option_needs_value(option))
        take_value(parser);
    return own ? option_apply(option, parser->command, parser->value, error)
               : query_set(&parser->command->query, option, parser->value, error);
}

/* pprof asks for the detail of names as a mode of --symbolize. */
static bool take_name_detail(struct command *command, struct error *error)
{
    static const char prefix[] = "demangle=";
    static const char *const details[DETAIL_COUNT] = {"default", "templates", "full", "none"};
    const char *modes = command->workspace.symbolize;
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
    struct parser parser = {.command = command, .next = arguments + (count > 0), .end = arguments + count};
    for (bool only_sources = false; parser.next < parser.end;) {
        const char *argument = *parser.next++;
        if (only_sources || argument[0] != '-' || !argument[1])
            vec_push(&command->workspace.sources, argument);
        else if (text_equal(argument, "--"))
            only_sources = true;
        else if (!parse_option(&parser, argument, error))
            return false;
    }
    name_run(&command->workspace.http);
    command->workspace.trim_path = command->query.trim_path;
    command->chose_report = command->report.kind != NULL;
    if (command->report.json && !command->report.kind)
        command->report.kind = report_kind_at(0);
    if (command->report.json && !command->report.kind->json)
        return error_usage(error, "--%s has no JSON form", command->report.kind->name);
    return take_name_detail(command, error) && take_live_options(command, error);
}

bool command_shows_screen(const struct command *command)
{
    return !command->report.kind && !command->output && isatty(STDOUT_FILENO);
}

void command_free(struct command *command)
{
    arena_free(&command->texts);
    vec_free(&command->workspace.sources);
    vec_free(&command->workspace.bases);
    vec_free(&command->workspace.diff_bases);
    vec_free(&command->workspace.comments);
    vec_free(&command->workspace.http.headers);
}
