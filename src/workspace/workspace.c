#include "ptui/workspace/workspace.h"

#include "ptui/base/text.h"
#include "ptui/formats/load.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/prune.h"
#include "ptui/symbols/binary.h"

struct workspace *workspace_create(void)
{
    struct workspace *workspace = memory_zeroed(1, sizeof *workspace);
    workspace->worker = worker_create();
    return workspace;
}

static bool parse_symbolize(const char *modes, bool *none, struct error *error)
{
    struct buffer mode = {0};
    bool ok = true;
    *none = false;
    while (ok && text_next_item(&modes, ':', &mode)) {
        *none |= text_is_one_of(mode.bytes, "none no");
        ok = text_is_one_of(mode.bytes, "none no local fastlocal remote force") ||
             text_starts(mode.bytes, "demangle=") ||
             error_usage(error, "symbolize has no mode \"%s\"; none leaves names as the file has them",
                         mode.bytes);
    }
    buffer_free(&mode);
    return ok;
}

static void name_from_system_names(struct profile *profile)
{
    for (size_t i = 0; i < profile->functions.count; i++)
        if (!profile->functions.items[i].name)
            profile->functions.items[i].name = profile->functions.items[i].system_name;
}

bool workspace_load(struct workspace *workspace, const struct workspace_options *options, struct task *task,
                    struct error *error)
{
    const char *const *sources = options->sources.items;
    const char *binary = options->sources.count > 1 && binary_is_elf(sources[0]) ? *sources++ : NULL;
    bool keep_names = false;
    if (!parse_symbolize(options->symbolize, &keep_names, error))
        return false;
    if (options->sources.count > (binary ? 2 : 1))
        return error_usage(error, "name one profile at a time");
    workspace->subject = load_profile(sources[0], task, error);
    if (!workspace->subject)
        return false;
    if (binary && !keep_names)
        profile_add_slip(workspace->subject, "binary-unused",
                         "%s is not read: names come from the profile alone.", binary);
    if (!keep_names)
        name_from_system_names(workspace->subject);
    if (!options->all_frames)
        prune_dropped_frames(workspace->subject);
    workspace->finder = source_finder_create(options->source_path, options->trim_path,
                                             text_equal(sources[0], "-") ? NULL : sources[0]);
    return true;
}

void workspace_free(struct workspace *workspace)
{
    if (!workspace)
        return;
    worker_free(workspace->worker);
    source_finder_free(workspace->finder);
    profile_free(workspace->base);
    profile_free(workspace->subject);
    free(workspace);
}
