#include "live.h"

enum { SETTLING_MILLISECONDS = 200, SECOND = 1000 };

struct view_job {
    struct ui_job base;
    struct query query;
    struct candidate_view result;
};

struct trend_job {
    struct ui_job base;
    struct trend_cache *cache;
    struct result *result;
    const struct capture *capture; /* held by the result */
    uint64_t query_number;
    struct trend trend;
};

bool live_create(struct ui *ui, struct error *error)
{
    const struct workspace_options *options = &ui->workspace->options;
    struct live *live = ui->live = memory_zeroed(1, sizeof *live);
    live->interval = options->live_milliseconds;
    if (!live->interval)
        return true;
    live->view = live->wanted_view = options->live_view;
    live->trend_cache = trend_cache_create();
    live->feed = feed_create(ui->workspace, error);
    return live->feed != NULL;
}

static void candidate_free(struct candidate_view *candidate)
{
    notes_free(&candidate->notes);
    result_release(candidate->result);
    capture_release(candidate->capture);
    *candidate = (struct candidate_view){0};
}

static void run_view(struct job *plain)
{
    struct view_job *job = (struct view_job *)plain;
    struct candidate_view *result = &job->result;
    /* A file may have been replaced by a profile of another kind. */
    uint32_t metric = 0;
    if (!metric_resolve(result->capture->subject, job->query.metric, &metric, &result->error))
        job->query.metric = NULL;
    job->query.normalize &= result->view == VIEW_CHANGE || job->query.filters.label_before ||
                            (result->view == VIEW_LATEST && result->capture->base);
    result->result =
        capture_compute(result->capture, result->view, &job->query, &plain->task, &result->error);
    if (result->result)
        result->notes = notes_gather(result->result, &plain->task);
}

static void apply_view(struct ui_job *base)
{
    SWAP(struct candidate_view, base->ui->live->ready, ((struct view_job *)base)->result);
}

static void release_view(struct ui_job *base)
{
    candidate_free(&((struct view_job *)base)->result);
}

static void start_view(struct ui *ui, struct capture *capture)
{
    struct view_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct view_job){{.job.run = run_view, .apply = apply_view, .release = release_view},
                             ui_query(ui),
                             {capture_retain(capture), ui->live->wanted_view, ui->query_number}};
    ui_submit(ui, &ui->live->job, &job->base);
}

static void run_trend(struct job *plain)
{
    struct trend_job *job = (struct trend_job *)plain;
    job->trend = trend_build(job->cache, job->result, job->query_number, &job->capture->recent, &plain->task);
}

static void apply_trend(struct ui_job *base)
{
    struct trend_job *job = (struct trend_job *)base;
    SWAP(struct result *, base->ui->live->trend_result, job->result);
    SWAP(struct trend, base->ui->live->trend, job->trend);
}

static void release_trend(struct ui_job *base)
{
    struct trend_job *job = (struct trend_job *)base;
    trend_free(&job->trend);
    result_release(job->result);
}

static void start_trend(struct ui *ui)
{
    struct trend_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct trend_job){{.job.run = run_trend, .apply = apply_trend, .release = release_trend},
                              ui->live->trend_cache,
                              result_retain(ui->result),
                              ui->workspace->capture,
                              ui->query_number};
    ui->live->trend_asked = ui->result;
    ui_submit(ui, &ui->live->trend_job, &job->base);
}

static void start_reading(struct live *live, bool forced)
{
    live->started_at = live->now;
    live->due_at = live->now + live->interval;
    feed_start(live->feed, forced);
}

static void report_failure(struct ui *ui, const char *reason)
{
    struct live *live = ui->live;
    live->is_asked = live->asks_again;
    buffer_cut(&live->failure, 0);
    if (!ui->prompt.kind)
        buffer_cut(&ui->message, 0);
    if (live->interval)
        buffer_add(&live->failure, reason);
    else
        ui_warn(ui, "Reloading failed, so this is the earlier profile. %s", reason);
}

static void take_news(struct ui *ui, struct feed_news *news)
{
    struct live *live = ui->live;
    live->is_unsettled = news->outcome == FEED_UNSETTLED;
    if (news->outcome == FEED_UNSETTLED) {
        live->due_at = live->now + SETTLING_MILLISECONDS;
    } else if (news->outcome == FEED_FAILED) {
        report_failure(ui, news->error.message);
    } else if (news->outcome == FEED_CAPTURED) {
        buffer_cut(&live->failure, 0);
        capture_release(live->next);
        live->next = news->capture;
        live->next_at = live->now;
    }
    if (live->asks_again)
        start_reading(live, true);
    live->asks_again = false;
}

/* A capture that arrives during a pause waits for its end. */
static struct capture *wanted_capture(const struct ui *ui)
{
    const struct live *live = ui->live;
    return live->next && (!live->paused || live->is_asked) ? live->next : ui->workspace->capture;
}

static void show_next(struct ui *ui, struct accumulator_state before)
{
    struct live *live = ui->live;
    const struct accumulator_state after = live->next->accumulator;
    const bool is_answer = live->is_asked && !feed_is_busy(live->feed);
    workspace_show(ui->workspace, live->next);
    live->next = NULL;
    live->shown_at = live->next_at;
    live->is_asked &= !is_answer;
    if (is_answer && !ui->prompt.kind)
        ui_say(ui, "Reloaded.");
    if (after.restarts > before.restarts) {
        live->restarted_at = live->shown_at;
        ui_warn(ui, "Counts that only grow have fallen, so the program has restarted. The change now counts "
                    "from this capture; the sum carries on.");
    } else if (after.captures < before.captures) {
        ui_warn(ui, "This capture has other metrics than the last, so the sum and the change start anew.");
    }
}

static void refuse_ready(struct ui *ui)
{
    struct live *live = ui->live;
    if (live->wanted_view != live->view) {
        ui_warn(ui, "That view cannot be shown: %s. Press U to clear the filters.",
                live->ready.error.message);
        live->wanted_view = live->view;
    } else {
        report_failure(ui, live->ready.error.message);
        capture_release(live->next);
        live->next = NULL;
    }
}

/* Jobs read the workspace, and a pane's job may carry a key's effect, so the worker must be idle. */
static bool adopt_ready(struct ui *ui)
{
    struct live *live = ui->live;
    struct candidate_view *ready = &live->ready;
    const struct accumulator_state shown = ui->workspace->capture->accumulator;
    const bool is_current = ready->view == live->wanted_view && ready->query_number == ui->query_number &&
                            ready->capture == wanted_capture(ui);
    const bool adopts = is_current && ready->result, changes_view = ready->view != live->view;
    if (adopts) {
        if (live->next && ready->capture == live->next)
            show_next(ui, shown);
        live->view = ready->view;
        ui_adopt(ui, ready->result, &ready->notes);
        ready->result = NULL;
        if (changes_view)
            live_announce_view(ui);
    } else if (is_current) {
        refuse_ready(ui);
    }
    candidate_free(ready);
    return adopts;
}

bool live_update(struct ui *ui)
{
    struct live *live = ui->live;
    struct feed_news news;
    if (live->feed && feed_collect(live->feed, &news))
        take_news(ui, &news);
    const bool adopted = live->ready.capture && worker_idle(ui->workspace->worker) && adopt_ready(ui);
    if (!live->job && !live->ready.capture && !ui->query_job &&
        (wanted_capture(ui) != ui->workspace->capture || live->wanted_view != live->view))
        start_view(ui, wanted_capture(ui));
    return adopted;
}

void live_refresh(struct ui *ui)
{
    if (ui->live->interval && ui->live->trend_asked != ui->result)
        start_trend(ui);
}

static void reload(struct ui *ui)
{
    struct live *live = ui->live;
    const char *source = feed_unrepeatable_source(&ui->workspace->options);
    struct error error;
    if (source) {
        ui_warn(ui,
                "This profile came from %s, which cannot be read twice. Give ptui a file or a URL to reload.",
                source);
        return;
    }
    if (!live->feed)
        live->feed = feed_create(ui->workspace, &error); /* which can fail only in live mode */
    live->is_asked = true;
    if (!feed_is_busy(live->feed))
        start_reading(live, true);
    else if (ui->workspace->only_files)
        live->asks_again = true;
    else
        ui_say(ui, "A capture is under way already.");
}

bool live_act(struct ui *ui, enum action action)
{
    struct live *live = ui->live;
    if (action == ACTION_RELOAD) {
        reload(ui);
    } else if (action != ACTION_PAUSE && action != ACTION_LIVE_VIEW) {
        return false;
    } else if (!live->interval) {
        ui_say(ui, "That key is for live mode, which ptui --live starts. Press r to reload once.");
    } else if (action == ACTION_PAUSE) {
        live->paused = !live->paused;
        ui_say(ui, live->paused ? "Paused. Press p to resume, or r for one capture." : "Live again.");
    } else {
        live->wanted_view = (live->wanted_view + 1) % VIEW_COUNT;
    }
    return true;
}

static bool awaits_its_turn(const struct live *live)
{
    return live->interval && !live->paused && !feed_is_busy(live->feed);
}

void ui_tick(struct ui *ui, int64_t now)
{
    struct live *live = ui->live;
    live->now = now;
    if (!live->has_clock) {
        live->has_clock = true;
        live->shown_at = live->started_at = now;
        /* The first capture took its time already, and the next one takes as long. */
        const bool takes_time = !ui->workspace->only_files && ui->workspace->subject->duration_nanos > 0;
        live->due_at = takes_time ? now : now + live->interval;
    }
    if (awaits_its_turn(live) && now >= live->due_at)
        start_reading(live, false);
}

int ui_next_tick(const struct ui *ui)
{
    const struct live *live = ui->live;
    if (!live->interval && !live->is_asked)
        return -1;
    const int64_t counted = live->now - (live->interval ? live->shown_at : live->started_at);
    int64_t wait = SECOND - counted % SECOND;
    if (awaits_its_turn(live) && live->due_at - live->now < wait)
        wait = live->due_at - live->now;
    return wait > 0 ? (int)wait : 0;
}

bool ui_is_reading(const struct ui *ui)
{
    return ui->live->feed && feed_is_busy(ui->live->feed);
}

int ui_reading_descriptor(const struct ui *ui)
{
    return ui->live->feed ? feed_descriptor(ui->live->feed) : -1;
}

void live_free(struct ui *ui)
{
    struct live *live = ui->live;
    feed_free(live->feed);
    candidate_free(&live->ready);
    capture_release(live->next);
    trend_free(&live->trend);
    trend_cache_free(live->trend_cache);
    result_release(live->trend_result);
    buffer_free(&live->failure);
    free(live);
}
