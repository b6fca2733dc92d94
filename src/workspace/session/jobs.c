#include "ptui/workspace/session/jobs.h"

static void finish(struct job *plain)
{
    struct session_job *job = (struct session_job *)plain;
    if (*job->slot == job) {
        *job->slot = NULL;
        if (job->apply && !task_cancelled(&plain->task))
            job->apply(job);
    }
    job->release(job);
    free(job);
}

void session_submit_to(struct worker *worker, struct session *session, struct session_job **slot,
                       struct session_job *job)
{
    session_cancel(slot);
    *slot = job;
    job->session = session;
    job->slot = slot;
    job->submitted = session->now;
    job->job.finish = finish;
    (job->job.run ? worker_submit : worker_submit_finished)(worker, &job->job);
}

void session_submit(struct session *session, struct session_job **slot, struct session_job *job)
{
    session_submit_to(session->worker, session, slot, job);
}

void session_cancel(struct session_job **slot)
{
    if (*slot)
        (*slot)->job.task.cancelled = true;
    *slot = NULL;
}

bool session_collect(struct session *session, int milliseconds)
{
    if (session->indexer && !worker_idle(session->indexer))
        worker_collect(session->indexer, 0);
    return worker_collect(session->worker, milliseconds);
}

bool session_is_working(const struct session *session)
{
    return !worker_idle(session->worker);
}
