#include "pump.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Past so many waiting bytes the rings are left to overflow, which the kernel counts. */
enum { MOST_WAITING = 256 << 20 };

/* Rounds are short, since stacks are cut until a hole in them has been seen. */
enum { ROUND_MILLISECONDS = 4 };

/* The unwinder takes several at once. */
enum { WORTH_WAKING = 4 << 20, BATCH_MILLISECONDS = 30 };

struct pump {
    const struct counters *counters;
    struct perf_intake *intake;
    pthread_t copier, unwinder;
    int stop;
    struct sleepers *sleepers; /* the copier's; or NULL */
    struct idmap holes;        /* the copier's */
    bool ok;                   /* this and the error are the unwinder's */
    struct error error;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    byte_vec waiting; /* whole rounds; the rings' records are added under the lock */
    int64_t due_at;
    bool is_over;
};

static void copy_round(struct pump *pump, bool is_last)
{
    pthread_mutex_lock(&pump->lock);
    while (pump->waiting.count > MOST_WAITING)
        pthread_cond_wait(&pump->changed, &pump->lock);
    const size_t from = pump->waiting.count;
    counters_drain(pump->counters, &pump->waiting, &pump->holes);
    if (pump->sleepers) {
        sleepers_follow(pump->sleepers, &pump->waiting, from);
        sleepers_read(pump->sleepers, pump->counters, &pump->waiting, &pump->holes);
    }
    pump->is_over = is_last;
    if (is_last || pump->waiting.count >= WORTH_WAKING || task_clock() >= pump->due_at)
        pthread_cond_broadcast(&pump->changed);
    pthread_mutex_unlock(&pump->lock);
}

static void *copy(void *argument)
{
    struct pump *pump = argument;
    const size_t count = pump->counters->rings.count;
    struct pollfd *sources = memory_zeroed(count + 1, sizeof *sources);
    for (size_t i = 0; i <= count; i++)
        sources[i] =
            (struct pollfd){i < count ? pump->counters->rings.items[i].descriptor : pump->stop, POLLIN, 0};
    while (!sources[count].revents) {
        poll(sources, count + 1, ROUND_MILLISECONDS);
        /* The thread whose counter holds a ring may end before others. */
        for (size_t i = 0; i < count; i++)
            if (sources[i].revents & (POLLHUP | POLLERR))
                sources[i].fd = -1;
        copy_round(pump, sources[count].revents != 0);
    }
    free(sources);
    return NULL;
}

static void *unwind(void *argument)
{
    struct pump *pump = argument;
    byte_vec records = {0};
    for (bool is_last = false; !is_last; records.count = 0) {
        pthread_mutex_lock(&pump->lock);
        while (!pump->waiting.count && !pump->is_over)
            pthread_cond_wait(&pump->changed, &pump->lock);
        SWAP(byte_vec, records, pump->waiting);
        is_last = pump->is_over;
        pump->due_at = task_clock() + BATCH_MILLISECONDS;
        pthread_cond_broadcast(&pump->changed);
        pthread_mutex_unlock(&pump->lock);
        pump->ok = pump->ok && perf_intake_take_round(
                                   pump->intake, (struct cursor){records.items, records.count}, &pump->error);
    }
    vec_free(&records);
    return NULL;
}

struct pump *pump_start(const struct counters *counters, struct perf_intake *intake, byte_vec first,
                        struct sleepers *sleepers)
{
    struct pump *pump = memory_zeroed(1, sizeof *pump);
    *pump = (struct pump){counters,   intake,           .stop = eventfd(0, EFD_CLOEXEC),
                          .ok = true, .waiting = first, .sleepers = sleepers};
    pthread_mutex_init(&pump->lock, NULL);
    pthread_cond_init(&pump->changed, NULL);
    if (pump->stop < 0)
        resource_exhausted("descriptors");
    if (pthread_create(&pump->copier, NULL, copy, pump) != 0 ||
        pthread_create(&pump->unwinder, NULL, unwind, pump) != 0)
        resource_exhausted("threads");
    return pump;
}

bool pump_finish(struct pump *pump, struct error *error)
{
    eventfd_write(pump->stop, 1);
    pthread_join(pump->copier, NULL);
    pthread_join(pump->unwinder, NULL);
    const bool ok = pump->ok;
    if (!ok)
        *error = pump->error;
    close(pump->stop);
    pthread_cond_destroy(&pump->changed);
    pthread_mutex_destroy(&pump->lock);
    idmap_free(&pump->holes);
    vec_free(&pump->waiting);
    free(pump);
    return ok;
}
