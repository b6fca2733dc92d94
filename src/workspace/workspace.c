#include "ptui/workspace/workspace.h"

#include "ptui/analysis/views/export.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/workspace/live/feed.h"
#include "workspace/load/reading.h"

struct workspace *workspace_create(void)
{
    struct workspace *workspace = memory_zeroed(1, sizeof *workspace);
    workspace->worker = worker_create();
    return workspace;
}

bool workspace_load(struct workspace *workspace, const struct workspace_options *options, struct task *task,
                    struct error *error)
{
    const char *unrepeatable = options->live_milliseconds ? feed_unrepeatable_source(options) : NULL;
    if (unrepeatable)
        return error_usage(error, "--live needs a file or a URL: %s cannot be read twice", unrepeatable);
    workspace->options = *options;
    workspace->only_files = feed_only_watches(options);
    workspace->stamp = feed_stamp(options);
    workspace->finder =
        source_finder_create(options->source_path, options->trim_path, reading_first_file(options));
    struct capture *capture = capture_create();
    const bool ok = reading_run(capture, options, task, error);
    workspace_show(workspace, capture);
    return ok;
}

void workspace_show(struct workspace *workspace, struct capture *capture)
{
    capture_release(workspace->capture);
    workspace->capture = capture;
    workspace->subject = capture->subject;
    workspace->base = capture->base;
    workspace->binaries = capture->binaries;
}

struct profile *workspace_export(const struct workspace *workspace, const struct result *result,
                                 struct error *error)
{
    /* With --base, equal stacks of the two sides cancel out. */
    const bool is_marked = !workspace->options.bases.count;
    return result_export(result, is_marked, error);
}

bool workspace_write_profile(const struct workspace *workspace, const struct result *result, FILE *out,
                             struct error *error)
{
    struct profile *profile = workspace_export(workspace, result, error);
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
    capture_release(workspace->capture);
    free(workspace);
}
