#include "reading.h"

#include <math.h>

#include "ptui/analysis/catalog/catalog.h"
#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/io/url.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/merge.h"
#include "ptui/profile/naming.h"
#include "ptui/profile/prune.h"
#include "ptui/profile/runs.h"
#include "ptui/profile/settle.h"
#include "ptui/profile/truncation.h"
#include "ptui/runtimes/thread_waits.h"
#include "recorded.h"
#include "sum.h"
#include "workspace/load/work/ops.h"

struct reading {
    const struct session_options *options;
    struct task *task;
    int64_t started; /* by timestamp_now, so that both of a server's ranges count from the same time */
    struct binaries *binaries;
    struct load_binaries inputs;
    bool keep_names;
    struct ops_request ops, base_ops;
};

static bool parse_symbolize(struct reading *reading, struct error *error)
{
    struct symbolize_options *options = &reading->inputs.options;
    struct http_options *http = &reading->inputs.http;
    const char *modes = reading->options->symbolize;
    struct buffer mode = {0};
    bool ok = true;
    while (ok && text_next_item(&modes, ':', &mode)) {
        reading->keep_names |= text_is_one_of(mode.bytes, "none no");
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
    options->none |= reading->keep_names;
    http->no_symbols |= reading->keep_names;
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

static bool prepare(const struct reading *reading, struct profile *profile, struct error *error)
{
    const bool all_frames = reading->options->all_frames;
    symbolize_profile(profile, reading->binaries, reading->task);
    if (profile->namings.count && !profile_finish(profile, error))
        return error_set(error, "%s: %s", profile->name, error->message);
    if (!reading->keep_names)
        profile_shorten_names(profile);
    profile_find_truncation(profile); /* before pruning changes the depths */
    profile_settle_frames(profile, reading->keep_names, all_frames);
    thread_waits_label(profile);
    if (!all_frames)
        prune_dropped_frames(profile);
    if (profile->runs.were_read.count)
        runs_settle(profile);
    return true;
}

void reading_take_finer_counts(struct profile *subject, const struct profile *base)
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

/* Returns the program that is named before the profiles, or NULL. */
static const char *named_binary(const struct session_options *options)
{
    const text_vec *sources = &options->sources;
    return sources->count > 1 && binary_form_of(sources->items[0]) != BINARY_NOT_A_PROGRAM ? sources->items[0]
                                                                                           : NULL;
}

size_t reading_first_profile(const struct session_options *options)
{
    return named_binary(options) ? 1 : 0;
}

const char *reading_first_file(const struct session_options *options)
{
    return as_file(options->sources.items[reading_first_profile(options)]);
}

static struct profile *ask_server(const struct reading *reading, bool for_base, struct error *error)
{
    const struct pyroscope server = {&reading->options->pyroscope, &reading->inputs.http, reading->started,
                                     reading->task};
    return pyroscope_load(&server, for_base, error);
}

static struct profile *capture_process(const struct reading *reading, struct error *error)
{
    struct record_options options = reading->options->record;
    options.binary_path = reading->options->binary_path;
    if (reading->task)
        reading->task->reading = reading->options->sources.items[0];
    return record_capture(&options, !reading->options->http.unsaved, reading->task, error);
}

static bool add_work(const struct reading *reading, struct profile *profile,
                     const struct ops_request *request, struct error *error)
{
    if (reading->base_ops.count)
        ops_suggest(profile, request);
    return ops_read(profile, request, reading->task, error);
}

static bool read_subject(const struct reading *reading, const char *const *sources, size_t count,
                         struct capture *capture, struct error *error)
{
    const struct session_options *options = reading->options;
    if (options->pyroscope.url)
        capture->subject = ask_server(reading, false, error);
    else if (options->record.kind && !options->recorded)
        capture->subject = capture_process(reading, error);
    else
        capture->subject = sum_load(sources, count, options->source_label ? &capture->source_key : NULL,
                                    options->runs, reading->inputs, reading->task, error);
    if (!capture->subject)
        return false;
    if (options->recorded)
        recorded_describe(options->recorded, options->record.kind, capture->subject);
    set_build_id(capture->subject, options->build_id);
    for (size_t i = 0; i < options->comments.count; i++)
        vec_push(&capture->subject->comments, profile_intern(capture->subject, options->comments.items[i]));
    return prepare(reading, capture->subject, error) &&
           add_work(reading, capture->subject, &reading->ops, error);
}

static bool read_base(const struct reading *reading, struct capture *capture, struct error *error)
{
    const struct session_options *options = reading->options;
    const text_vec *bases = options_bases(options);
    if (bases->count) {
        const char *key = NULL;
        if (as_file(bases->items[0]))
            binaries_look_beside(reading->binaries, bases->items[0]);
        capture->base = sum_load(bases->items, bases->count, options->source_label ? &key : NULL,
                                 options->runs, reading->inputs, reading->task, error);
    } else if (pyroscope_compares(&options->pyroscope)) {
        capture->base = ask_server(reading, true, error);
    } else {
        return true;
    }
    return capture->base && prepare(reading, capture->base, error) &&
           add_work(reading, capture->base, &reading->base_ops, error);
}

bool reading_run(struct capture *capture, const struct session_options *options, struct task *task,
                 struct error *error)
{
    const char *binary = named_binary(options);
    const size_t skipped = binary ? 1 : 0, count = options->sources.count - skipped;
    const char *const *sources = options->sources.items + skipped;
    struct reading reading = {
        .options = options,
        .task = task,
        .started = timestamp_now(),
        .inputs = {.options = {binary, options->binary_path, as_file(sources[0])}, .http = options->http}};
    if (options->http.seconds <= 0)
        reading.inputs.http.seconds = live_seconds(sources, count, options->live_milliseconds);
    if (!parse_symbolize(&reading, error))
        return false;
    if (options->bases.count && options->diff_bases.count)
        return error_usage(error, "give --base or --diff_base, not both");
    const text_vec *bases = pyroscope_compares(&options->pyroscope) ? &options->sources
                            : options->bases.count                  ? &options->bases
                                                                    : &options->diff_bases;
    reading.ops = (struct ops_request){"ops", &options->ops, sources, count};
    reading.base_ops = (struct ops_request){"base_ops", &options->base_ops, bases->items, bases->count};
    if (!ops_check(&reading.ops, &reading.base_ops, error))
        return false;

    reading.binaries = reading.inputs.naming = capture->binaries = binaries_create(&reading.inputs.options);
    if (!read_subject(&reading, sources, count, capture, error) ||
        (!capture->base && !read_base(&reading, capture, error)))
        return false;
    capture->catalogs[VIEW_LATEST] = catalog_create(capture->subject, capture->base);
    if (!capture->base)
        return true;
    if (!sum_check_comparable(capture->subject, capture->base, error))
        return false;
    reading_take_finer_counts(capture->subject, capture->base);
    return true;
}
