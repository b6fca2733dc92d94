#include "gathering.h"

#include "lists.h"
#include "ptui/base/text.h"
#include "ptui/workspace/source_kind.h"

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
        if (fleet_is_url(command->workspace.sources.items[i]))
            return true;
    return false;
}

bool gather_sources(struct command *command, struct error *error)
{
    struct workspace_options *options = &command->workspace;
    if (!lists_expand(&options->sources, &command->texts, error) ||
        !lists_expand(&options->bases, &command->texts, error) ||
        !lists_expand(&options->diff_bases, &command->texts, error))
        return false;
    if (!command->chose_source_label)
        options->source_label = needs_source_label(command);
    return true;
}
