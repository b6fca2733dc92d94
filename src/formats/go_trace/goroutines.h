/* Follows each goroutine from state to state, and decides what each stretch of its time counts towards. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_GOROUTINES_H
#define PTUI_SRC_FORMATS_GO_TRACE_GOROUTINES_H

#include "samples.h"
#include "tasks.h"
#include "wire.h"

/* So many goroutines of one start function are told apart. A server may start millions. */
enum { TRACE_NAMED_GOROUTINES = 1000 };

/* The start of a state. */
struct go_change {
    int64_t time;
    enum go_state state;
    uint32_t reason; /* text, or 0 */
    uint32_t stack;  /* the goroutine's own; 0 if it stays where it was, or the trace does not say */
    uint32_t cause;  /* the stack of the event, which may be that of another goroutine */
};

struct trace_region {
    uint64_t task;
    uint32_t name; /* text */
};

/* The last sequence number of a goroutine or proc. They start anew in each generation. */
struct sequence {
    uint64_t generation, number;
};

struct traced_goroutine {
    uint64_t id;
    struct sequence sequence;
    struct go_change last;
    bool has_run, has_changed;
    bool is_helper; /* of the runtime or the tracer, whose waits keep nobody waiting */

    struct trace_owner labels;
    uint32_t owner; /* of those labels */
    uint64_t task;  /* that it began, or was started for */
    VEC(struct trace_region) regions;

    bool seeks_start;                 /* it is older than the trace, and no stack has shown its root yet */
    VEC(struct trace_span) postponed; /* until then */
};

/* Zeroed but for `samples`, it is ready for traced_goroutines_begin. */
struct traced_goroutines {
    struct trace_samples *samples;
    VEC(struct traced_goroutine) list;
    struct idmap ids;
    size_t ended;
    struct trace_tasks tasks;
    uint32_t state_names[GO_ENDED]; /* text */
    struct idmap reasons;           /* the measures of a wait, by text */
    struct idmap recorders;         /* by stack: whether it waits for the recording to end */
    struct idmap started;           /* how many goroutines, by function */
    bool has_others;                /* some are not told apart */
};

void traced_goroutines_begin(struct traced_goroutines *all);

/* Returns the goroutine, which may have ended, or NULL. It lasts until the next is added. */
struct traced_goroutine *traced_goroutines_find(const struct traced_goroutines *all, uint64_t id);

/* Adds a goroutine that is GO_UNSEEN. `first_stack` is 0 unless the trace shows its creation. */
struct traced_goroutine *traced_goroutines_add(struct traced_goroutines *all, uint64_t id,
                                               uint32_t first_stack);

/* Ends the goroutine's state, and starts another. */
void traced_goroutine_change(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                             struct go_change change);

/* Tells it where it stands, which it may not have known. */
void traced_goroutine_show_stack(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                                 uint32_t stack);

/* Counts a sample of the CPU. `goroutine` may be NULL. */
void traced_goroutine_sample(struct traced_goroutines *all, struct traced_goroutine *goroutine, int64_t time,
                             uint32_t stack);

/* Takes the running goroutine's event about a task or a region. */
void traced_goroutine_annotate(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                               const struct trace_event *event);

/* Returns the task that the goroutine works for, or 0. */
uint64_t traced_goroutine_task(const struct traced_goroutine *goroutine);

/* Counts what is unfinished at `time`, when the trace ends. */
void traced_goroutines_finish(struct traced_goroutines *all, int64_t time);

void traced_goroutines_free(struct traced_goroutines *all);

#endif
