#include "sources.h"

#include "lists.h"
#include "printing.h"
#include "ptui/base/output.h"
#include "ptui/base/text.h"
#include "ptui/io/url.h"
#include "ptui/report/catalog.h"

static const char type_hint[] = "choose a type and a service, as in: --profile_type=cpu --selector=NAME";

static bool take_pyroscope(struct command *command, struct error *error)
{
    struct workspace_options *options = &command->workspace;
    const struct pyroscope_options *server = &options->pyroscope;
    const bool compares = pyroscope_compares(server);
    if (!server->url)
        return !(server->type || server->tenant || server->subject.selector || server->subject.from ||
                 server->subject.until || compares || command->catalog) ||
               error_usage(error, "a profile type, selector, range, tenant or catalog is for Pyroscope: add "
                                  "--pyroscope=URL");
    if (options->sources.count)
        return error_usage(error, "--pyroscope takes the place of files and URLs: leave them out, or give "
                                  "one as --base. A type goes after --profile_type");
    if (compares && (options->bases.count || options->diff_bases.count))
        return error_usage(error, "compare with a file or with another range or selector, not both");
    vec_push(&options->sources, server->url);
    return true;
}

/* The label keeps equal stacks of different files apart. A script that merges files gets what pprof gives,
 * and no larger, unless it asks about labels. */
static bool needs_source_label(const struct command *command)
{
    const struct query *query = &command->query;
    const char *const patterns[] = {query->filters.tagfocus, query->filters.tagignore, query->filters.tagshow,
                                    query->filters.tagroot, query->filters.tagleaf};
    if (command->report.kind ? text_equal(command->report.kind->name, "tags") : command_shows_screen(command))
        return true;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i] && strstr(patterns[i], "source"))
            return true;
    for (size_t i = 0; i < command->workspace.sources.count; i++)
        if (url_is_source(command->workspace.sources.items[i]))
            return true;
    return false;
}

bool gather_sources(struct command *command, struct error *error)
{
    struct workspace_options *options = &command->workspace;
    if (!lists_expand(&options->sources, &command->texts, error) ||
        !lists_expand(&options->bases, &command->texts, error) ||
        !lists_expand(&options->diff_bases, &command->texts, error) || !take_pyroscope(command, error))
        return false;
    if (!command->chose_source_label)
        options->source_label = needs_source_label(command);
    return true;
}

bool wants_catalog(const struct command *command)
{
    return command->workspace.pyroscope.url && (command->catalog || !command->workspace.pyroscope.type);
}

static bool write_catalog(const struct command *command, struct error *error)
{
    struct output output;
    if (!command->output || text_equal(command->output, "-"))
        return catalog_report(&command->workspace, command->report.json, stdout, error);
    if (!output_open(&output, command->output, error))
        return false;
    if (catalog_report(&command->workspace, command->report.json, output.stream, error))
        return output_commit(&output, error);
    output_discard(&output);
    return false;
}

bool print_catalog(const struct command *command, struct error *error)
{
    /* A script that asked for a report must not take the list for it. */
    if (!command->catalog && command->chose_report)
        return catalog_report(&command->workspace, false, stderr, error) &&
               error_usage(error, "%s", type_hint);
    if (!write_catalog(command, error))
        return false;
    fflush(stdout);
    if (!command->catalog)
        print_to_user("ptui: ", type_hint);
    return true;
}
