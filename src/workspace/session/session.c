#include "ptui/workspace/session/session.h"

#include "answers.h"
#include "arrival.h"
#include "ptui/analysis/views/export.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/workspace/annotate/base_source.h"
#include "ptui/workspace/load/sources/sources.h"
#include "workspace/load/sources/reading.h"
#include "workspace/load/sources/recorded.h"

struct session *session_create(void)
{
    struct session *session = memory_zeroed(1, sizeof *session);
    session->worker = worker_create();
    return session;
}

static bool go_live(struct session *session, struct error *error)
{
    struct live *live = &session->live;
    live->interval = session->options.live_milliseconds;
    live->view = live->wanted_view = session->options.live_view;
    live->trend_cache = trend_cache_create();
    live->feed = feed_create(&session->options, session->capture, live->stamp, session->only_files, error);
    return live->feed != NULL;
}

static bool open_base_source(struct session *session, struct error *error)
{
    const struct session_options *options = &session->options;
    if (!options->base_source)
        return true;
    session->base_source = source_snapshot_open(options->base_source, options->source_path, error);
    if (!session->base_source)
        error_format(error, error->is_usage, "--base_source=%s: %s", options->base_source, error->message);
    return session->base_source != NULL;
}

static bool attach_base_source(struct session *session, struct error *error)
{
    if (session->base_source && !session->capture->base)
        return error_usage(error, "--base_source needs a base to compare with: give --diff_base");
    base_source_attach(session->capture->catalogs[VIEW_LATEST], session->base_source, session->finder);
    return true;
}

bool session_load(struct session *session, const struct session_options *options, struct task *task,
                  struct error *error)
{
    const char *unrepeatable = options->live_milliseconds ? sources_unrepeatable(options) : NULL;
    if (unrepeatable)
        return error_usage(error, "--live needs a file or a URL: %s cannot be read twice", unrepeatable);
    session->options = session->switching.given = *options;
    session->only_files = sources_can_be_watched(options);
    session->live.stamp = sources_stamp(options);
    session->finder =
        source_finder_create(options->source_path, options->trim_path, reading_first_file(options));
    session->capture = capture_create();
    return open_base_source(session, error) && reading_run(session->capture, options, task, error) &&
           attach_base_source(session, error) && (!options->live_milliseconds || go_live(session, error));
}

struct profile *session_export(const struct session *session, const struct result *result,
                               struct error *error)
{
    /* With --base, equal stacks of the two sides cancel out. */
    const bool is_marked = !session->options.bases.count || session->live.base;
    return result_export(result, is_marked, error);
}

bool session_write_profile(const struct session *session, const struct result *result, FILE *out,
                           struct error *error)
{
    struct profile *profile = session_export(session, result, error);
    if (!profile)
        return false;
    pprof_write(profile, out);
    profile_free(profile);
    return true;
}

struct assembly *session_disassemble(const struct session *session, struct result *result,
                                     const struct listing_scope *scope, const struct task *task)
{
    return assembly_create(
        (struct assembly_inputs){session->capture, session->finder, session->options.intel_syntax}, result,
        scope, task);
}

void session_record_source_path(struct session *session, const char *directory)
{
    struct buffer path = {0};
    buffer_add(&path, directory);
    if (session->options.source_path)
        buffer_join(&path, ":", session->options.source_path);
    session->options.source_path = session_keep(session, path.bytes);
    buffer_free(&path);
}

void session_detach(struct session *session)
{
    session_cancel_switch(session);
    worker_cancel_all(session->worker);
    session->listener = (struct session_listener){0};
}

static void live_free(struct live *live)
{
    feed_free(live->feed);
    answer_free(&live->ready.answer);
    capture_release(live->ready.capture);
    profile_free(live->ready.base);
    profile_free(live->base);
    profile_free(live->wanted_base);
    capture_release(live->next);
    trend_free(&live->trend);
    trend_cache_free(live->trend_cache);
    result_release(live->trend_result);
    buffer_free(&live->failure);
}

static void switching_free(struct switching *switching)
{
    worker_free(switching->worker);
    arrival_free(&switching->arrival);
    service_profiles_free(&switching->profiles);
    buffer_free(&switching->dropped);
}

void session_free(struct session *session)
{
    if (!session)
        return;
    worker_free(session->worker);
    worker_free(session->indexer);
    switching_free(&session->switching);
    live_free(&session->live);
    answers_forget(session);
    vec_free(&session->undo);
    arena_free(&session->arena);
    intern_free(&session->strings);
    source_snapshot_release(session->base_source);
    source_snapshot_release(session->kept_source);
    source_finder_free(session->finder);
    capture_release(session->capture);
    source_snapshot_release(session->recordings.source);
    for (size_t i = 0; i < session->recordings.made.count; i++)
        recorded_free(session->recordings.made.items[i]);
    vec_free(&session->recordings.made);
    free(session);
}
