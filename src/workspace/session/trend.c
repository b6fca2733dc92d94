/* The sparklines of live mode, worked out off the key path. */
#include "ptui/workspace/session/jobs.h"
#include "ptui/workspace/session/reload.h"

struct trend_job {
    struct session_job base;
    struct trend_cache *cache;
    struct result *result;
    struct capture *capture;
    uint64_t query_number;
    struct trend trend;
};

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
