#include "ptui/workspace/session/indexing.h"

#include "ptui/workspace/session/jobs.h"

struct index_job {
    struct session_job base;
    struct result *result;
};

static void release_index(struct session_job *base)
{
    struct index_job *job = (struct index_job *)base;
    result_release(job->result);
    job->result = NULL;
}

static void run_index(struct job *plain)
{
    struct index_job *job = (struct index_job *)plain;
    result_build_index(job->result, &plain->task);
    /* Nothing wakes the owner for this job, and the result may be all that holds a replaced profile. */
    release_index(&job->base);
}

void session_prepare_index(struct session *session)
{
    if (!session->may_index || !result_wants_index(session_result(session)))
        return;
    session->may_index = false;
    if (!session->indexer)
        session->indexer = worker_create_background();
    struct index_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct index_job){{.job.run = run_index, .release = release_index},
                              result_retain(session_result(session))};
    session_submit_to(session->indexer, session, &session->index_job, &job->base);
}
