/* The tasks of runtime/trace that have begun and not ended. A zeroed table is empty. */
#ifndef PTUI_SRC_FORMATS_GO_TRACE_TASKS_H
#define PTUI_SRC_FORMATS_GO_TRACE_TASKS_H

#include "ptui/base/idmap.h"
#include "ptui/base/vec.h"

struct trace_task {
    uint64_t id, parent;
    uint32_t name; /* text; NONE once it has ended */
};

struct trace_tasks {
    VEC(struct trace_task) list;
    struct idmap ids;
    size_t ended;
};

void trace_tasks_begin(struct trace_tasks *tasks, struct trace_task task);

/* Returns the task's parent, or 0. */
uint64_t trace_tasks_end(struct trace_tasks *tasks, uint64_t id);

/* Returns the task's name, or 0 if it has ended or began before the trace. */
uint32_t trace_tasks_name(const struct trace_tasks *tasks, uint64_t id);

void trace_tasks_free(struct trace_tasks *tasks);

#endif
