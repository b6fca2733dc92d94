/* A thread that runs long work in order, off the key path, and wakes its owner through a descriptor. */
#ifndef PTUI_WORKSPACE_WORKER_H
#define PTUI_WORKSPACE_WORKER_H

#include "ptui/base/task.h"

/* Embedded as the first member of whatever the work needs. */
struct job {
    void (*run)(struct job *job);    /* on the worker; skipped if cancelled before it starts */
    void (*finish)(struct job *job); /* on the owner's thread, always, unless NULL; may free the job */
    struct task task;
    struct job *next;
};

struct worker;

/* Starts the thread. If there can be none, jobs run as they are submitted. */
struct worker *worker_create(void);

/* The same, for work that nobody waits for: the thread has a low priority, and without one jobs are skipped.
 */
struct worker *worker_create_background(void);

/* Queues a job, which must live until its `finish` is called. */
void worker_submit(struct worker *worker, struct job *job);

/* Has the next worker_collect finish a job that needs no running, ahead of any that is queued. */
void worker_submit_finished(struct worker *worker, struct job *job);

/* Readable while finished jobs wait to be collected. */
int worker_descriptor(const struct worker *worker);

/* Waits until a job has finished, a signal comes or `milliseconds` pass (-1: no limit), then calls
 * `finish` on those that have. Returns whether there were any. */
bool worker_collect(struct worker *worker, int milliseconds);

/* Whether every job has been collected. */
bool worker_idle(const struct worker *worker);

/* Cancels and collects every job. */
void worker_cancel_all(struct worker *worker);

/* Cancels and collects every job, and ends the thread. NULL is ignored. */
void worker_free(struct worker *worker);

#endif
