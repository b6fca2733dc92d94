#include "ptui/workspace/workspace.h"

#include "ptui/analysis/export.h"
#include "ptui/base/text.h"
#include "ptui/formats/pprof.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/cuts.h"
#include "ptui/profile/naming.h"
#include "ptui/profile/prune.h"
#include "ptui/profile/settle.h"
#include "ptui/symbols/binary.h"
#include "sources.h"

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

static struct profile *open_sources(const char *const *sources, size_t count,
                                    const struct workspace_options *options, bool keep_names,
                                    struct task *task, struct error *error)
{
    struct profile *profile = sources_load(sources, count, task, error);
    if (profile && !keep_names)
        profile_shorten_names(profile);
    if (profile)
        profile_find_cuts(profile); /* before pruning changes the depths */
    if (profile)
        profile_settle_frames(profile, keep_names, options->all_frames);
    if (profile && !options->all_frames)
        prune_dropped_frames(profile);
    return profile;
}

bool workspace_load(struct workspace *workspace, const struct workspace_options *options, struct task *task,
                    struct error *error)
{
    const char *const *sources = options->sources.items;
    const char *binary =
        options->sources.count > 1 && binary_form_of(sources[0]) == BINARY_ELF ? *sources++ : NULL;
    const text_vec *bases = options->bases.count ? &options->bases : &options->diff_bases;
    bool keep_names = false;
    if (!parse_symbolize(options->symbolize, &keep_names, error))
        return false;
    if (options->bases.count && options->diff_bases.count)
        return error_usage(error, "give --base or --diff_base, not both");
    workspace->marks_base = !options->bases.count;
    workspace->subject =
        open_sources(sources, options->sources.count - (binary != NULL), options, keep_names, task, error);
    if (!workspace->subject)
        return false;
    if (bases->count) {
        workspace->base = open_sources(bases->items, bases->count, options, keep_names, task, error);
        if (!workspace->base || !sources_check_comparable(workspace->subject, workspace->base, error))
            return false;
    }
    if (binary && !keep_names)
        profile_add_slip(workspace->subject, "binary-unused",
                         "%s is not read: names come from the profile alone.", binary);
    for (size_t i = 0; i < options->comments.count; i++)
        vec_push(&workspace->subject->comments,
                 profile_intern(workspace->subject, options->comments.items[i]));
    workspace->finder = source_finder_create(options->source_path, options->trim_path,
                                             text_equal(sources[0], "-") ? NULL : sources[0]);
    return true;
}

struct profile *workspace_export(const struct workspace *workspace, const struct analysis *analysis,
                                 struct error *error)
{
    return analysis_export(analysis, workspace->marks_base, error);
}

bool workspace_write_profile(const struct workspace *workspace, const struct analysis *analysis, FILE *out,
                             struct error *error)
{
    struct profile *profile = workspace_export(workspace, analysis, error);
    if (!profile)
        return false;
    pprof_write(profile, out);
    profile_free(profile);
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
