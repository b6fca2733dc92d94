/* Work off the key path, of which only the latest of each kind counts. */
#ifndef PTUI_WORKSPACE_SESSION_JOBS_H
#define PTUI_WORKSPACE_SESSION_JOBS_H

#include "ptui/workspace/session/state.h"

/* Submits a job from memory_zeroed, whose apply and release are set, and cancels the one in `slot`. A job
 * without `run` is applied by the next session_collect, whatever else is under way. */
void session_submit(struct session *session, struct session_job **slot, struct session_job *job);

/* The same, on another worker of the session's. */
void session_submit_to(struct worker *worker, struct session *session, struct session_job **slot,
                       struct session_job *job);

/* Cancels the job in `slot`, if there is one, so that it is never applied. */
void session_cancel(struct session_job **slot);

/* Applies the jobs that have finished, waiting up to `milliseconds` for one. Returns whether there were any.
 */
bool session_collect(struct session *session, int milliseconds);

/* Whether jobs are under way. Reading the sources and building an index do not count. */
bool session_is_working(const struct session *session);

#endif
