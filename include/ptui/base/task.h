/* Long work: stopping it from another thread, and spreading it over the cores. */
#ifndef PTUI_BASE_TASK_H
#define PTUI_BASE_TASK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TASK_MAX_PARTS = 8 };

/* Shared between the work and whoever waits for it. Work given NULL runs to its end. */
struct task {
    atomic_bool cancelled;
    _Atomic uint64_t bytes_read, bytes_expected; /* of the input being loaded; 0 expected if unknown */
    _Atomic(const char *) reading;               /* a source as given: show it through load_shown_name */
    _Atomic int64_t recorded_at; /* by task_clock, when a service should end its recording; else 0 */
};

static inline bool task_cancelled(const struct task *task)
{
    return task && atomic_load_explicit(&task->cancelled, memory_order_relaxed);
}

/* Returns milliseconds since some moment in the past. */
int64_t task_clock(void);

/* Returns how many threads are worth starting for `steps` steps of a few nanoseconds. */
size_t task_parts_for(size_t steps);

/* Calls `run` on each of `count` records of `size` bytes, side by side, and waits for all. */
void task_run_parts(void (*run)(void *part), void *parts, size_t count, size_t size);

#endif
