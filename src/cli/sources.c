#include "sources.h"

#include "printing.h"
#include "ptui/base/output.h"
#include "ptui/base/text.h"
#include "ptui/report/catalog.h"
#include "ptui/workspace/load/sources/sources.h"

static const char type_hint[] = "choose a type and a service, as in: --profile_type=cpu --selector=NAME";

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
    return sources_include_url(&command->session);
}

bool check_output_name(const struct command *command, struct error *error)
{
    const bool to_file = command->output && !text_equal(command->output, "-");
    const char *input = to_file ? sources_find_file(&command->session, command->output) : NULL;
    /* Scripts add to a profile in place, as in --proto --output=default.pgo default.pgo new.pb.gz. */
    if (input && *input != '@' && command->report.kind && text_equal(command->report.kind->name, "proto"))
        return true;
    return !input || error_usage(error, "--output=%s would replace an input (%s): choose another name",
                                 command->output, input);
}

static bool check_save_name(const struct command *command, struct error *error)
{
    const char *save = command->session.record.save;
    const char *input = save ? sources_find_file(&command->session, save) : NULL;
    if (save && text_equal(save, command->output))
        return error_usage(error, "--save and --output both name %s: choose another name for one", save);
    return !input ||
           error_usage(error, "--save=%s would replace an input (%s): choose another name", save, input);
}

bool prepare_sources(struct command *command, struct error *error)
{
    /* The names of lists are gone once they are expanded. */
    if (!check_output_name(command, error) ||
        !sources_expand(&command->session, command->catalog, &command->texts, error) ||
        !check_save_name(command, error))
        return false;
    if (!command->chose_source_label)
        command->session.source_label = needs_source_label(command);
    return true;
}

bool wants_catalog(const struct command *command)
{
    return command->session.pyroscope.url && (command->catalog || !command->session.pyroscope.type);
}

static bool write_catalog(const struct command *command, const struct pyroscope_catalog *catalog,
                          struct error *error)
{
    /* A script that asked for a report must not take the list for it. */
    if (!command->catalog && command->chose_report) {
        catalog_report(catalog, false, stderr);
        return error_usage(error, "%s", type_hint);
    }
    struct output output;
    const bool to_file = command->output && !text_equal(command->output, "-");
    if (to_file && !output_open(&output, command->output, error))
        return false;
    catalog_report(catalog, command->report.json, to_file ? output.stream : stdout);
    if (to_file && !output_commit(&output, error))
        return false;
    fflush(stdout);
    if (!command->catalog)
        print_to_user("ptui: ", type_hint);
    return true;
}

bool print_catalog(const struct command *command, struct error *error)
{
    struct pyroscope_catalog catalog = {0};
    const bool ok =
        sources_list_pyroscope(&command->session, &catalog, error) && write_catalog(command, &catalog, error);
    pyroscope_catalog_free(&catalog);
    return ok;
}
