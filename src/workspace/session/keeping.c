#include "keeping.h"

#include "ptui/workspace/annotate/base_source.h"
#include "ptui/workspace/session/jobs.h"

struct keep_job {
    struct session_job base;
    struct result *result;
    bool is_for_base;
};

static void run_keeping(struct job *plain)
{
    const struct keep_job *job = (struct keep_job *)plain;
    struct session *session = job->base.session;
    struct source_snapshot **place = job->is_for_base ? &session->kept_source : &session->recordings.source;
    source_snapshot_release(*place);
    *place = job->is_for_base && session->recordings.source
                 ? source_snapshot_retain(session->recordings.source)
                 : base_source_keep(job->result, session->finder, &plain->task);
}

static void release_keeping(struct session_job *base)
{
    result_release(((struct keep_job *)base)->result);
}

static void start_keeping(struct session *session, struct session_job **slot, bool is_for_base)
{
    struct keep_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct keep_job){{.job.run = run_keeping, .release = release_keeping},
                             result_retain(session_result(session)),
                             is_for_base};
    session_submit(session, slot, &job->base);
}

void keeping_for_base(struct session *session)
{
    keeping_for_recording(session);
    start_keeping(session, &session->live.keep_job, true);
}

void keeping_for_recording(struct session *session)
{
    struct recordings *recordings = &session->recordings;
    if (!session->options.recorded || recordings->has_source || !session_result(session))
        return;
    recordings->has_source = true;
    start_keeping(session, &recordings->keep_job, false);
}
