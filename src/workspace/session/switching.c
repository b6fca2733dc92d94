#include "ptui/workspace/session/switching.h"

#include "arrival.h"
#include "ptui/workspace/session/jobs.h"
#include "ptui/workspace/session/query.h"
#include "workspace/load/sources/reading.h"

struct listing_job {
    struct session_job base;
    struct service_profiles profiles;
    bool ok;
    struct error error;
};

struct fetching_job {
    struct session_job base;
    struct arrival arrival;
    bool ok;
    struct error error;
};

static void run_fetching(struct job *plain)
{
    struct fetching_job *job = (struct fetching_job *)plain;
    struct arrival *arrival = &job->arrival;
    arrival->capture = capture_create();
    job->ok = reading_run(arrival->capture, &arrival->options, &plain->task, &job->error);
    if (job->ok && arrival->options.live_milliseconds) {
        arrival->feed = feed_create(&arrival->options, arrival->capture, 0, false, &job->error);
        job->ok = arrival->feed != NULL;
    }
}

static void apply_fetching(struct session_job *base)
{
    struct fetching_job *job = (struct fetching_job *)base;
    if (job->ok)
        SWAP(struct arrival, base->session->switching.arrival, job->arrival);
    else
        session_notify(base->session, SESSION_SWITCH_FAILED, job->error.message);
}

static void release_fetching(struct session_job *base)
{
    arrival_free(&((struct fetching_job *)base)->arrival);
}

static void start_fetching(struct session *session)
{
    struct switching *switching = &session->switching;
    struct error error;
    const struct service_profile *profile = service_find(&switching->profiles, switching->typed, &error);
    switching->typed = NULL;
    if (!profile) {
        session_notify(session, SESSION_SWITCH_FAILED, error.message);
        return;
    }
    switching->title = profile->title;
    struct fetching_job *job = memory_zeroed(1, sizeof *job);
    job->base =
        (struct session_job){.job.run = run_fetching, .apply = apply_fetching, .release = release_fetching};
    job->arrival.options = service_options(&switching->given, profile, switching->seconds, &session->arena);
    session_submit_to(switching->worker, session, &switching->job, &job->base);
}

static void run_listing(struct job *plain)
{
    struct listing_job *job = (struct listing_job *)plain;
    job->ok = service_offer(&job->base.session->switching.given, &job->profiles, &plain->task, &job->error);
}

static void apply_listing(struct session_job *base)
{
    struct listing_job *job = (struct listing_job *)base;
    struct switching *switching = &base->session->switching;
    if (!job->ok) {
        switching->typed = NULL;
        session_notify(base->session, SESSION_SWITCH_FAILED, job->error.message);
        return;
    }
    SWAP(struct service_profiles, switching->profiles, job->profiles);
    if (switching->typed)
        start_fetching(base->session);
    else
        session_notify(base->session, SESSION_PROFILES_LISTED, NULL);
}

static void release_listing(struct session_job *base)
{
    service_profiles_free(&((struct listing_job *)base)->profiles);
}

static void start_listing(struct session *session)
{
    struct switching *switching = &session->switching;
    if (switching->profiles.list.count || switching->job)
        return;
    if (!switching->worker)
        switching->worker = worker_create();
    struct listing_job *job = memory_zeroed(1, sizeof *job);
    job->base =
        (struct session_job){.job.run = run_listing, .apply = apply_listing, .release = release_listing};
    session_submit_to(switching->worker, session, &switching->job, &job->base);
}

bool session_list_profiles(struct session *session, struct error *error)
{
    if (!service_has_others(&session->switching.given, error))
        return false;
    start_listing(session);
    return true;
}

void session_switch(struct session *session, const char *typed, int64_t seconds)
{
    struct switching *switching = &session->switching;
    if (session_is_switching(session))
        session_cancel_switch(session);
    switching->title = switching->typed = session_keep(session, typed);
    switching->seconds = seconds;
    switching->started_at = session->now;
    if (switching->profiles.list.count)
        start_fetching(session);
    else
        start_listing(session);
}

bool session_is_switching(const struct session *session)
{
    const struct switching *switching = &session->switching;
    return switching->arrival.capture ||
           (switching->job && (switching->typed || switching->profiles.list.count));
}

int64_t session_switch_remaining(const struct session *session)
{
    const struct session_job *job = session->switching.job;
    const int64_t remaining = job ? job->job.task.recorded_at - task_clock() : 0;
    return remaining > 0 ? remaining : 0;
}

void session_cancel_switch(struct session *session)
{
    session_cancel(&session->switching.job);
    session->switching.typed = NULL;
    arrival_free(&session->switching.arrival);
}
