/* A model of Go's scheduler. Clocks differ between threads, so it says whether an event can be the next. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_SCHEDULER_H
#define PTUI_SRC_FORMATS_GO_TRACE_SCHEDULER_H

#include "goroutines.h"

struct traced_thread {
    uint64_t goroutine; /* its id, or 0 */
    uint32_t proc;      /* or NONE */
};

struct traced_proc {
    enum proc_state state;
    struct sequence sequence;
};

/* Zeroed but for `goroutines`, it is ready. */
struct scheduler {
    struct traced_goroutines *goroutines;
    VEC(struct traced_thread) threads;
    VEC(struct traced_proc) procs;
    struct idmap thread_ids, proc_ids;

    uint64_t first_generation, generation;
    int64_t start, now; /* of the trace, and of the latest event */

    uint64_t collection; /* the collector's sequence number */
    bool has_collected;
    struct time_mark collecting, stopped; /* under way, if they have a name */
};

enum step { STEP_TAKEN, STEP_TOO_EARLY /* an event of another thread comes first */, STEP_IMPOSSIBLE };

/* Starts a generation. */
void scheduler_begin_generation(struct scheduler *scheduler, uint64_t number, int64_t time);

/* Returns the index of the thread, which is added if it is new. */
uint32_t scheduler_thread(struct scheduler *scheduler, uint64_t id);

/* Takes the thread's next event. Nothing changes if it is too early. */
enum step scheduler_step(struct scheduler *scheduler, uint32_t thread, const struct trace_event *event);

/* Takes a sample of the CPU. */
void scheduler_sample(struct scheduler *scheduler, const struct trace_event *sample);

/* Ends all that is under way. */
void scheduler_finish(struct scheduler *scheduler);

void scheduler_free(struct scheduler *scheduler);

#endif
