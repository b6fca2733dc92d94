#include "ptui/base/task.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

enum { STEPS_PER_THREAD = 100000 };

struct thread {
    void (*run)(void *part);
    void *part;
    pthread_t id;
    bool started;
};

int64_t task_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

size_t task_parts_for(size_t steps)
{
    cpu_set_t allowed;
    const size_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
    size_t parts = steps / STEPS_PER_THREAD;
    parts = parts < cores ? parts : cores;
    parts = parts < TASK_MAX_PARTS ? parts : TASK_MAX_PARTS;
    return parts ? parts : 1;
}

static void *run_thread(void *argument)
{
    const struct thread *thread = argument;
    thread->run(thread->part);
    return NULL;
}

void task_run_parts(void (*run)(void *part), void *parts, size_t count, size_t size)
{
    struct thread threads[TASK_MAX_PARTS];
    for (size_t i = 0; i < count; i++) {
        threads[i] = (struct thread){.run = run, .part = (char *)parts + i * size};
        threads[i].started = i > 0 && pthread_create(&threads[i].id, NULL, run_thread, &threads[i]) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (threads[i].started)
            pthread_join(threads[i].id, NULL);
        else
            run(threads[i].part);
    }
}
