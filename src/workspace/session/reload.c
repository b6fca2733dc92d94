#include "ptui/workspace/session/reload.h"

#include "answers.h"
#include "arrival.h"
#include "keeping.h"
#include "ptui/workspace/annotate/base_source.h"
#include "ptui/workspace/load/sources/sources.h"
#include "ptui/workspace/session/jobs.h"
#include "ptui/workspace/session/switching.h"
#include "workspace/load/sources/reading.h"
#include "workspace/load/sources/sum.h"

enum { SETTLING_MILLISECONDS = 200, PROGRESS_MILLISECONDS = 250, SECOND = 1000 };

struct view_job {
    struct session_job base;
    struct query query;
    struct next_view next;
};

static void next_view_free(struct next_view *next)
{
    answer_free(&next->answer);
    capture_release(next->capture);
    profile_free(next->base);
    *next = (struct next_view){0};
}

/* Returns the view's catalog for the caller to release; NULL if the capture does not go with the base. */
static struct catalog *catalog_of(struct next_view *next)
{
    struct profile *subject = next->capture->subject;
    if (!next->base || next->view != VIEW_LATEST)
        return catalog_retain(next->capture->catalogs[next->view]);
    if (next->base == subject)
        return next->capture->base ? catalog_create(subject, NULL)
                                   : catalog_retain(next->capture->catalogs[VIEW_LATEST]);
    return sum_check_comparable(subject, next->base, &next->error) ? catalog_create(subject, next->base)
                                                                   : NULL;
}

/* A range outlasts a reload wherever it still fits, and does not stand in the way of one where not. */
static struct answer answer_view(struct catalog *catalog, struct query *query, const struct task *task,
                                 struct error *error)
{
    if (query_has_range(query) || query->lanes) {
        const struct answer answer = answer_compute(catalog, query, true, task, error);
        if (answer.result || task_cancelled(task))
            return answer;
        query->normalize &= !query->filters.base_time;
        query_forget_times(query);
    }
    return answer_compute(catalog, query, true, task, error);
}

static void run_view(struct job *plain)
{
    struct view_job *job = (struct view_job *)plain;
    struct next_view *next = &job->next;
    /* A file may have been replaced by a profile of another kind. */
    uint32_t metric = 0;
    if (!metric_resolve(next->capture->subject, job->query.metric, &metric, &next->error))
        job->query.metric = NULL;
    const bool has_base = next->base ? next->base != next->capture->subject : next->capture->base != NULL;
    job->query.normalize &= next->view == VIEW_CHANGE || job->query.filters.label_before ||
                            job->query.filters.base_time || (next->view == VIEW_LATEST && has_base);
    struct catalog *catalog = catalog_of(next);
    const struct session *session = job->base.session;
    if (catalog && next->view == VIEW_LATEST)
        base_source_attach(catalog, next->base ? session->kept_source : session->base_source,
                           session->finder);
    if (catalog)
        next->answer = answer_view(catalog, &job->query, &plain->task, &next->error);
    catalog_release(catalog);
}

static void apply_view(struct session_job *base)
{
    SWAP(struct next_view, base->session->live.ready, ((struct view_job *)base)->next);
}

static void release_view(struct session_job *base)
{
    next_view_free(&((struct view_job *)base)->next);
}

static struct profile *wanted_base(const struct session *session)
{
    return session->switching.arrival.capture ? NULL : session->live.wanted_base;
}

static void start_view(struct session *session, struct capture *capture)
{
    struct view_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct view_job){{.job.run = run_view, .apply = apply_view, .release = release_view},
                             session->switching.arrival.capture ? arrival_query(session) : session->query,
                             {capture_retain(capture), session->live.wanted_view, session->query_number,
                              profile_share(wanted_base(session))}};
    session_submit(session, &session->live.view_job, &job->base);
}

static void start_reading(struct session *session, bool forced)
{
    session->live.started_at = session->now;
    session->live.due_at = session->now + session->live.interval;
    feed_start(session->live.feed, forced);
}

static void report_failure(struct session *session, const char *reason)
{
    struct live *live = &session->live;
    live->is_reloading = live->reloads_next;
    buffer_cut(&live->failure, 0);
    if (live->interval)
        buffer_add(&live->failure, reason);
    session_notify(session, SESSION_RELOAD_FAILED, reason);
}

static void take_reading(struct session *session, const struct feed_reading *reading)
{
    struct live *live = &session->live;
    live->is_unsettled = reading->outcome == FEED_UNSETTLED;
    if (reading->outcome == FEED_UNSETTLED) {
        live->due_at = session->now + SETTLING_MILLISECONDS;
    } else if (reading->outcome == FEED_FAILED) {
        report_failure(session, reading->error.message);
    } else if (reading->outcome == FEED_CAPTURED) {
        buffer_cut(&live->failure, 0);
        capture_release(live->next);
        live->next = reading->capture;
        live->next_at = session->now;
        if (live->wanted_base)
            reading_take_finer_counts(live->next->subject, live->wanted_base);
    }
    if (live->reloads_next)
        start_reading(session, true);
    live->reloads_next = false;
}

static struct capture *wanted_capture(const struct session *session)
{
    const struct live *live = &session->live;
    if (session->switching.arrival.capture)
        return session->switching.arrival.capture;
    return live->next && (!live->paused || live->is_reloading) ? live->next : session->capture;
}

static void show_next_capture(struct session *session)
{
    struct live *live = &session->live;
    const struct accumulator_state before = session->capture->accumulator, after = live->next->accumulator;
    capture_release(session->capture);
    session->capture = live->next;
    live->next = NULL;
    live->shown_at = live->next_at;
    session->recordings.has_source = false;
    if (live->is_reloading && !feed_is_busy(live->feed)) {
        live->is_reloading = false;
        session_notify(session, SESSION_RELOADED, NULL);
    }
    if (after.restarts > before.restarts) {
        live->restarted_at = live->shown_at;
        session_notify(session, SESSION_PROGRAM_RESTARTED, NULL);
    } else if (after.captures < before.captures) {
        session_notify(session, SESSION_METRICS_CHANGED, NULL);
    }
}

static void show_ready(struct session *session)
{
    struct live *live = &session->live;
    struct next_view *ready = &live->ready;
    const bool changes_view = ready->view != live->view;
    const bool switches = ready->capture == session->switching.arrival.capture;
    if (switches)
        arrival_adopt(session);
    else if (live->next && ready->capture == live->next)
        show_next_capture(session);
    SWAP(struct profile *, live->base, ready->base);
    live->view = ready->view;
    /* A live capture is soon replaced, so it gets an index only once the user pauses or asks something of it.
     */
    session->may_index = !live->interval || live->paused;
    answers_forget(session);
    answers_show(session, &result_summary(ready->answer.result)->query, &ready->answer);
    if (switches)
        session_notify(session, SESSION_SWITCHED, NULL);
    else if (changes_view)
        session_notify(session, SESSION_NEW_VIEW, NULL);
}

static void refuse_ready(struct session *session)
{
    struct live *live = &session->live;
    if (session->switching.arrival.capture) {
        session_cancel_switch(session);
        session_notify(session, SESSION_SWITCH_FAILED, live->ready.error.message);
    } else if (live->wanted_base != live->base) {
        profile_free(live->wanted_base);
        live->wanted_base = profile_share(live->base);
        session_notify(session, SESSION_BASE_FAILED, live->ready.error.message);
    } else if (live->wanted_view != live->view) {
        live->wanted_view = live->view;
        session_notify(session, SESSION_VIEW_FAILED, live->ready.error.message);
    } else {
        report_failure(session, live->ready.error.message);
        capture_release(live->next);
        live->next = NULL;
    }
}

/* Jobs read the capture, and a pane's job may carry a key's effect, so the worker must be idle. */
static bool take_ready(struct session *session)
{
    struct next_view *ready = &session->live.ready;
    const bool is_current = ready->view == session->live.wanted_view &&
                            ready->query_number == session->query_number &&
                            ready->base == wanted_base(session) && ready->capture == wanted_capture(session);
    const bool shows = is_current && ready->answer.result;
    if (shows)
        show_ready(session);
    else if (is_current)
        refuse_ready(session);
    next_view_free(ready);
    return shows;
}

static bool is_asking(const struct session *session)
{
    return session->switching.worker && !worker_idle(session->switching.worker);
}

bool session_advance(struct session *session)
{
    struct live *live = &session->live;
    struct feed_reading reading;
    if (is_asking(session))
        worker_collect(session->switching.worker, 0);
    if (live->feed && feed_collect(live->feed, &reading))
        take_reading(session, &reading);
    const bool has_new_result = live->ready.capture && !session_is_working(session) && take_ready(session);
    if (!live->view_job && !live->ready.capture && !session->query_job &&
        (wanted_capture(session) != session->capture || live->wanted_view != live->view ||
         live->wanted_base != live->base))
        start_view(session, wanted_capture(session));
    keeping_for_recording(session);
    return has_new_result;
}

enum reload_outcome session_reload(struct session *session)
{
    struct live *live = &session->live;
    struct error error;
    if (sources_unrepeatable(&session->options))
        return RELOAD_IMPOSSIBLE;
    if (session_is_switching(session))
        return RELOAD_UNDER_WAY;
    if (!live->feed) /* so this is not live mode, and it cannot fail */
        live->feed =
            feed_create(&session->options, session->capture, live->stamp, session->only_files, &error);
    live->is_reloading = true;
    if (!feed_is_busy(live->feed))
        start_reading(session, true);
    else if (session->only_files)
        live->reloads_next = true;
    else
        return RELOAD_UNDER_WAY;
    return RELOAD_STARTED;
}

void session_pause(struct session *session, bool paused)
{
    session->live.paused = paused;
    session->may_index |= paused;
}

void session_set_view(struct session *session, enum live_view view)
{
    session->live.wanted_view = view;
}

bool session_toggle_base(struct session *session)
{
    struct live *live = &session->live;
    const bool sets = live->wanted_base != session->capture->subject;
    profile_free(live->wanted_base);
    live->wanted_base = sets ? profile_share(session->capture->subject) : NULL;
    live->base_shown_at = live->shown_at;
    live->wanted_view = VIEW_LATEST;
    if (sets)
        keeping_for_base(session);
    return sets;
}

static bool awaits_its_turn(const struct session *session)
{
    const struct live *live = &session->live;
    return live->interval && !live->paused && !feed_is_busy(live->feed) && !session_is_switching(session);
}

void session_tick(struct session *session, int64_t now)
{
    struct live *live = &session->live;
    session->now = now;
    if (!live->has_clock) {
        live->has_clock = true;
        live->shown_at = live->started_at = now;
        /* The first capture took its time already, and the next one takes as long. */
        const bool takes_time = !session->only_files && session->capture->subject->duration_nanos > 0;
        live->due_at = takes_time ? now : now + live->interval;
    }
    if (awaits_its_turn(session) && now >= live->due_at)
        start_reading(session, false);
}

int session_next_tick(const struct session *session)
{
    const struct live *live = &session->live;
    if (session_is_switching(session))
        return PROGRESS_MILLISECONDS;
    if (!live->interval && !live->is_reloading)
        return -1;
    const int64_t counted = session->now - (live->interval ? live->shown_at : live->started_at);
    int64_t wait = SECOND - counted % SECOND;
    if (awaits_its_turn(session) && live->due_at - session->now < wait)
        wait = live->due_at - session->now;
    return wait > 0 ? (int)wait : 0;
}

bool session_is_reading(const struct session *session)
{
    return is_asking(session) || (session->live.feed && feed_is_busy(session->live.feed));
}

int session_reading_descriptor(const struct session *session)
{
    if (is_asking(session))
        return worker_descriptor(session->switching.worker);
    return session->live.feed ? feed_descriptor(session->live.feed) : -1;
}
