#include "ptui/workspace/session/reload.h"

#include "answers.h"
#include "ptui/workspace/load/sources/sources.h"
#include "ptui/workspace/session/jobs.h"

enum { SETTLING_MILLISECONDS = 200, SECOND = 1000 };

struct view_job {
    struct session_job base;
    struct query query;
    struct next_view next;
};

struct trend_job {
    struct session_job base;
    struct trend_cache *cache;
    struct result *result;
    struct capture *capture;
    uint64_t query_number;
    struct trend trend;
};

static void next_view_free(struct next_view *next)
{
    answer_free(&next->answer);
    capture_release(next->capture);
    *next = (struct next_view){0};
}

static void run_view(struct job *plain)
{
    struct view_job *job = (struct view_job *)plain;
    struct next_view *next = &job->next;
    /* A file may have been replaced by a profile of another kind. */
    uint32_t metric = 0;
    if (!metric_resolve(next->capture->subject, job->query.metric, &metric, &next->error))
        job->query.metric = NULL;
    job->query.normalize &= next->view == VIEW_CHANGE || job->query.filters.label_before ||
                            (next->view == VIEW_LATEST && next->capture->base);
    next->answer =
        answer_compute(next->capture->catalogs[next->view], &job->query, true, &plain->task, &next->error);
}

static void apply_view(struct session_job *base)
{
    SWAP(struct next_view, base->session->live.ready, ((struct view_job *)base)->next);
}

static void release_view(struct session_job *base)
{
    next_view_free(&((struct view_job *)base)->next);
}

static void start_view(struct session *session, struct capture *capture)
{
    struct view_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct view_job){{.job.run = run_view, .apply = apply_view, .release = release_view},
                             session->query,
                             {capture_retain(capture), session->live.wanted_view, session->query_number}};
    session_submit(session, &session->live.view_job, &job->base);
}

static void run_trend(struct job *plain)
{
    struct trend_job *job = (struct trend_job *)plain;
    job->trend = trend_build(job->cache, job->result, job->query_number, &job->capture->recent, &plain->task);
}

static void apply_trend(struct session_job *base)
{
    struct trend_job *job = (struct trend_job *)base;
    SWAP(struct result *, base->session->live.trend_result, job->result);
    SWAP(struct trend, base->session->live.trend, job->trend);
}

static void release_trend(struct session_job *base)
{
    struct trend_job *job = (struct trend_job *)base;
    trend_free(&job->trend);
    result_release(job->result);
    capture_release(job->capture);
}

void session_refresh_trend(struct session *session)
{
    struct live *live = &session->live;
    if (!live->interval || live->trend_asked == session_result(session))
        return;
    struct trend_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct trend_job){{.job.run = run_trend, .apply = apply_trend, .release = release_trend},
                              live->trend_cache,
                              result_retain(session_result(session)),
                              capture_retain(session->capture),
                              session->query_number};
    live->trend_asked = job->result;
    session_submit(session, &live->trend_job, &job->base);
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
    }
    if (live->reloads_next)
        start_reading(session, true);
    live->reloads_next = false;
}

static struct capture *wanted_capture(const struct session *session)
{
    const struct live *live = &session->live;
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
    if (live->next && ready->capture == live->next)
        show_next_capture(session);
    live->view = ready->view;
    /* A live capture is soon replaced, so it gets an index only once the user pauses or asks something of it.
     */
    session->may_index = !live->interval || live->paused;
    answers_forget(session);
    answers_show(session, &result_summary(ready->answer.result)->query, &ready->answer);
    if (changes_view)
        session_notify(session, SESSION_NEW_VIEW, NULL);
}

static void refuse_ready(struct session *session)
{
    struct live *live = &session->live;
    if (live->wanted_view != live->view) {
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
                            ready->capture == wanted_capture(session);
    const bool shows = is_current && ready->answer.result;
    if (shows)
        show_ready(session);
    else if (is_current)
        refuse_ready(session);
    next_view_free(ready);
    return shows;
}

bool session_advance(struct session *session)
{
    struct live *live = &session->live;
    struct feed_reading reading;
    if (live->feed && feed_collect(live->feed, &reading))
        take_reading(session, &reading);
    const bool has_new_result = live->ready.capture && !session_is_working(session) && take_ready(session);
    if (!live->view_job && !live->ready.capture && !session->query_job &&
        (wanted_capture(session) != session->capture || live->wanted_view != live->view))
        start_view(session, wanted_capture(session));
    return has_new_result;
}

enum reload_outcome session_reload(struct session *session)
{
    struct live *live = &session->live;
    struct error error;
    if (sources_unrepeatable(&session->options))
        return RELOAD_IMPOSSIBLE;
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

static bool awaits_its_turn(const struct live *live)
{
    return live->interval && !live->paused && !feed_is_busy(live->feed);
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
    if (awaits_its_turn(live) && now >= live->due_at)
        start_reading(session, false);
}

int session_next_tick(const struct session *session)
{
    const struct live *live = &session->live;
    if (!live->interval && !live->is_reloading)
        return -1;
    const int64_t counted = session->now - (live->interval ? live->shown_at : live->started_at);
    int64_t wait = SECOND - counted % SECOND;
    if (awaits_its_turn(live) && live->due_at - session->now < wait)
        wait = live->due_at - session->now;
    return wait > 0 ? (int)wait : 0;
}

bool session_is_reading(const struct session *session)
{
    return session->live.feed && feed_is_busy(session->live.feed);
}

int session_reading_descriptor(const struct session *session)
{
    return session->live.feed ? feed_descriptor(session->live.feed) : -1;
}
