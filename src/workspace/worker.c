#include "ptui/workspace/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "ptui/base/memory.h"

/* One list holds the jobs that are done, then the one running, then those to come. */
struct worker {
    pthread_t thread;
    bool has_thread, in_background, stopping;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    struct job *oldest, *newest, *unfinished;
    int wake[2];
};

static void wake_owner(const struct worker *worker)
{
    const ssize_t written = write(worker->wake[1], "", 1); /* a full pipe wakes the owner just as well */
    (void)written;
}

static void run_next(struct worker *worker)
{
    struct job *job = worker->unfinished;
    pthread_mutex_unlock(&worker->lock);
    if (!task_cancelled(&job->task))
        job->run(job);
    pthread_mutex_lock(&worker->lock);
    worker->unfinished = job->next;
    wake_owner(worker);
}

/* Elsewhere than on Linux, a nice value is the whole process's. */
static void lower_priority(void)
{
#ifdef __linux__
    enum { NICER_BY = 10 };
    (void)setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICER_BY);
#endif
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    if (worker->in_background)
        lower_priority();
    pthread_mutex_lock(&worker->lock);
    while (!worker->stopping) {
        if (worker->unfinished)
            run_next(worker);
        else
            pthread_cond_wait(&worker->has_work, &worker->lock);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

static struct worker *create(bool in_background)
{
    struct worker *worker = memory_zeroed(1, sizeof *worker);
    worker->in_background = in_background;
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->has_work, NULL);
    if (pipe2(worker->wake, O_CLOEXEC | O_NONBLOCK) != 0)
        resource_exhausted("file descriptors; raise ulimit -n");
    /* Signals from outside belong to the thread that owns the terminal. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    worker->has_thread = pthread_create(&worker->thread, NULL, work, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return worker;
}

struct worker *worker_create(void)
{
    return create(false);
}

struct worker *worker_create_background(void)
{
    return create(true);
}

void worker_submit(struct worker *worker, struct job *job)
{
    job->next = NULL;
    if (worker->in_background && !worker->has_thread)
        job->task.cancelled = true;
    pthread_mutex_lock(&worker->lock);
    if (worker->oldest)
        worker->newest->next = job;
    else
        worker->oldest = job;
    worker->newest = job;
    if (!worker->unfinished)
        worker->unfinished = job;
    if (!worker->has_thread)
        run_next(worker);
    pthread_cond_signal(&worker->has_work);
    pthread_mutex_unlock(&worker->lock);
}

void worker_submit_finished(struct worker *worker, struct job *job)
{
    pthread_mutex_lock(&worker->lock);
    if (!worker->oldest)
        worker->newest = job;
    job->next = worker->oldest;
    worker->oldest = job;
    pthread_mutex_unlock(&worker->lock);
    wake_owner(worker);
}

int worker_descriptor(const struct worker *worker)
{
    return worker->wake[0];
}

static struct job *take_finished(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    struct job *job = worker->oldest != worker->unfinished ? worker->oldest : NULL;
    if (job)
        worker->oldest = job->next;
    pthread_mutex_unlock(&worker->lock);
    return job;
}

bool worker_collect(struct worker *worker, int milliseconds)
{
    struct pollfd wake = {.fd = worker->wake[0], .events = POLLIN};
    if (worker_idle(worker))
        milliseconds = 0;
    if (poll(&wake, 1, milliseconds) <= 0)
        return false;
    for (char drained[64]; read(wake.fd, drained, sizeof drained) > 0;)
        continue;
    bool any = false;
    for (struct job *job; (job = take_finished(worker)); any = true)
        if (job->finish)
            job->finish(job);
    return any;
}

bool worker_idle(const struct worker *worker)
{
    return !worker->oldest; /* only the owner's thread changes it */
}

void worker_cancel_all(struct worker *worker)
{
    while (!worker_idle(worker)) {
        for (struct job *job = worker->oldest; job; job = job->next)
            job->task.cancelled = true;
        worker_collect(worker, -1);
    }
}

void worker_free(struct worker *worker)
{
    if (!worker)
        return;
    worker_cancel_all(worker);
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->has_work);
    pthread_mutex_unlock(&worker->lock);
    if (worker->has_thread)
        pthread_join(worker->thread, NULL);
    close(worker->wake[0]);
    close(worker->wake[1]);
    pthread_cond_destroy(&worker->has_work);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}
