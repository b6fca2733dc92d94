#include "tasks.h"

void trace_tasks_begin(struct trace_tasks *tasks, struct trace_task task)
{
    idmap_set(&tasks->ids, task.id, (uint32_t)tasks->list.count);
    vec_push(&tasks->list, task);
}

static void drop_ended(struct trace_tasks *tasks)
{
    struct trace_tasks kept = {0};
    for (size_t i = 0; i < tasks->list.count; i++)
        if (tasks->list.items[i].name != NONE)
            trace_tasks_begin(&kept, tasks->list.items[i]);
    trace_tasks_free(tasks);
    *tasks = kept;
}

uint64_t trace_tasks_end(struct trace_tasks *tasks, uint64_t id)
{
    enum { FEWEST_DROPPED = 1000 };
    const uint32_t index = idmap_get(&tasks->ids, id);
    if (index == NONE)
        return 0;
    const uint64_t parent = tasks->list.items[index].parent;
    tasks->list.items[index].name = NONE;
    if (++tasks->ended > FEWEST_DROPPED + tasks->list.count / 2)
        drop_ended(tasks);
    return parent;
}

uint32_t trace_tasks_name(const struct trace_tasks *tasks, uint64_t id)
{
    const uint32_t index = id ? idmap_get(&tasks->ids, id) : NONE;
    return index == NONE || tasks->list.items[index].name == NONE ? 0 : tasks->list.items[index].name;
}

void trace_tasks_free(struct trace_tasks *tasks)
{
    vec_free(&tasks->list);
    idmap_free(&tasks->ids);
}
