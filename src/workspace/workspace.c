#include "ptui/workspace/workspace.h"

#include <math.h>

#include "ptui/analysis/export.h"
#include "ptui/base/moment.h"
#include "ptui/base/text.h"
#include "ptui/formats/pprof.h"
#include "ptui/formats/url.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/cuts.h"
#include "ptui/profile/merge.h"
#include "ptui/profile/naming.h"
#include "ptui/profile/prune.h"
#include "ptui/profile/settle.h"
#include "ptui/workspace/feed.h"
#include "sources.h"

struct workspace *workspace_create(void)
{
    struct workspace *workspace = memory_zeroed(1, sizeof *workspace);
    workspace->worker = worker_create();
    return workspace;
}

static bool parse_symbolize(const char *modes, struct symbolize_options *options, bool *keep_names,
                            struct http_options *http, struct error *error)
{
    struct buffer mode = {0};
    bool ok = true;
    while (ok && text_next_item(&modes, ':', &mode)) {
        *keep_names |= text_is_one_of(mode.bytes, "none no");
        options->force |= text_equal(mode.bytes, "force");
        if (text_is_one_of(mode.bytes, "local fastlocal remote")) {
            options->none = text_equal(mode.bytes, "remote");
            http->no_symbols = !options->none;
            options->symbols_only = text_equal(mode.bytes, "fastlocal");
        }
        ok = text_is_one_of(mode.bytes, "none no local fastlocal remote force") ||
             text_starts(mode.bytes, "demangle=") ||
             error_usage(error,
                         "symbolize has no mode \"%s\"; it has none, local, fastlocal, remote and force",
                         mode.bytes);
    }
    options->none |= *keep_names;
    http->no_symbols |= *keep_names;
    buffer_free(&mode);
    return ok;
}

/* Returns the source if it has a directory, in which binaries and source files may lie; else NULL. */
static const char *as_file(const char *source)
{
    return text_equal(source, "-") || url_is_source(source) ? NULL : source;
}

/* Whether the source is a CPU profile's URL that leaves the length of the capture open. */
static bool is_untimed_cpu(const char *source)
{
    static const char ending[] = "/profile";
    const struct url url = url_split(source);
    const size_t length = (size_t)url.path.length;
    return url_is_source(source) && !url_seconds(source) &&
           (length <= 1 ||
            (length >= strlen(ending) && text_starts(url.path.start + length - strlen(ending), ending)));
}

/* Other kinds get no seconds, which would turn their captures into differences. */
static int64_t live_seconds(const char *const *sources, size_t count, int64_t interval)
{
    for (size_t i = 0; i < count; i++)
        if (!is_untimed_cpu(sources[i]))
            return 0;
    return (interval + 999) / 1000;
}

static void set_build_id(struct profile *profile, const char *build_id)
{
    if (build_id && profile->mappings.count)
        profile->mappings.items[mapping_of_program(profile)].build_id = profile_intern(profile, build_id);
}

static bool prepare(struct profile *profile, struct binaries *binaries,
                    const struct workspace_options *options, bool keep_names, struct task *task,
                    struct error *error)
{
    symbolize_profile(profile, binaries, task);
    if (profile->namings.count && !profile_finish(profile, error))
        return error_set(error, "%s: %s", profile->name, error->message);
    if (!keep_names)
        profile_shorten_names(profile);
    profile_find_cuts(profile); /* before pruning changes the depths */
    profile_settle_frames(profile, keep_names, options->all_frames);
    if (!options->all_frames)
        prune_dropped_frames(profile);
    return true;
}

/* A comparison is in the subject's unit, which would round away the fractions of a base's counts. */
static void take_finer_counts(struct profile *subject, const struct profile *base)
{
    for (uint32_t index = 0; index < subject->metrics.count; index++) {
        const uint32_t theirs = profile_matching_metric(subject, index, base);
        const char *name = theirs == NONE ? "" : profile_metric_unit(base, theirs);
        const struct unit own = unit_parse(profile_metric_unit(subject, index));
        const int64_t factor = llround(own.size / unit_parse(name).size);
        struct metric *metric = &subject->metrics.items[index];
        if (own.family != UNIT_COUNT || factor <= 1 || metric->total > INT64_MAX / factor)
            continue;
        for (size_t i = index; i < subject->values.count; i += subject->metrics.count)
            subject->values.items[i] *= factor;
        metric->total *= factor;
        metric->unit = profile_intern(subject, name);
    }
}

/* Whatever was read stays in the workspace, even on failure. */
static bool read_sources(struct workspace *workspace, const struct workspace_options *options,
                         struct task *task, struct error *error)
{
    const char *const *sources = options->sources.items;
    const char *binary =
        options->sources.count > 1 && binary_form_of(sources[0]) != BINARY_NOT_A_PROGRAM ? *sources++ : NULL;
    const text_vec *bases = options->bases.count ? &options->bases : &options->diff_bases;
    struct symbolize_options symbolizing = {binary, options->binary_path, as_file(sources[0])};
    struct http_options http = options->http;
    if (http.seconds <= 0)
        http.seconds =
            live_seconds(sources, options->sources.count - (binary != NULL), options->live_milliseconds);
    bool keep_names = false;
    if (!parse_symbolize(options->symbolize, &symbolizing, &keep_names, &http, error))
        return false;
    if (options->bases.count && options->diff_bases.count)
        return error_usage(error, "give --base or --diff_base, not both");
    workspace->marks_base = !options->bases.count;
    workspace->intel_syntax = options->intel_syntax;
    workspace->binaries = binaries_create(&symbolizing);
    const struct load_binaries binaries = {symbolizing, workspace->binaries, http};
    const struct pyroscope server = {&options->pyroscope, &http, moment_now(), task};
    workspace->subject = options->pyroscope.url
                             ? pyroscope_load(&server, false, error)
                             : sources_load(sources, options->sources.count - (binary != NULL),
                                            options->source_label, binaries, task, error);
    if (!workspace->subject)
        return false;
    set_build_id(workspace->subject, options->build_id);
    if (!prepare(workspace->subject, workspace->binaries, options, keep_names, task, error))
        return false;
    if (bases->count || pyroscope_compares(&options->pyroscope)) {
        if (bases->count && as_file(bases->items[0]))
            binaries_look_beside(workspace->binaries, bases->items[0]);
        workspace->base = !bases->count ? pyroscope_load(&server, true, error)
                                        : sources_load(bases->items, bases->count, options->source_label,
                                                       binaries, task, error);
        if (!workspace->base ||
            !prepare(workspace->base, workspace->binaries, options, keep_names, task, error) ||
            !sources_check_comparable(workspace->subject, workspace->base, error))
            return false;
        take_finer_counts(workspace->subject, workspace->base);
    }
    for (size_t i = 0; i < options->comments.count; i++)
        vec_push(&workspace->subject->comments,
                 profile_intern(workspace->subject, options->comments.items[i]));
    workspace->finder = source_finder_create(options->source_path, options->trim_path, as_file(sources[0]));
    return true;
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
    const bool ok = read_sources(workspace, options, task, error);
    workspace->capture = capture_create(workspace->subject, workspace->base, workspace->binaries);
    return ok;
}

struct capture *workspace_read(const struct workspace_options *options, struct profile *base,
                               struct task *task, struct error *error)
{
    struct workspace scratch = {0};
    bool ok = read_sources(&scratch, options, task, error);
    source_finder_free(scratch.finder);
    if (ok && base) {
        scratch.base = profile_share(base);
        ok = sources_check_comparable(scratch.subject, base, error);
        take_finer_counts(scratch.subject, base);
    }
    struct capture *capture = capture_create(scratch.subject, scratch.base, scratch.binaries);
    if (ok)
        return capture;
    capture_release(capture);
    return NULL;
}

void workspace_show(struct workspace *workspace, struct capture *capture)
{
    capture_release(workspace->capture);
    workspace->capture = capture;
    workspace->subject = capture->subject;
    workspace->base = capture->base;
    workspace->binaries = capture->binaries;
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
    capture_release(workspace->capture);
    free(workspace);
}
