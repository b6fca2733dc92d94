#include "scheduler.h"

#include "ptui/base/buffer.h"

/* An event, with the thread that wrote it. */
struct turn {
    struct scheduler *scheduler;
    uint32_t thread;
    const struct trace_event *event;
};

/* No two events have the same time, and none goes back, as in Go's own reader. */
static int64_t tick(struct scheduler *scheduler, int64_t time)
{
    scheduler->now = time > scheduler->now ? time : scheduler->now + 1;
    return scheduler->now;
}

void scheduler_begin_generation(struct scheduler *scheduler, uint64_t number, int64_t time)
{
    scheduler->generation = number;
    tick(scheduler, time);
    if (!scheduler->first_generation) {
        scheduler->first_generation = number;
        scheduler->start = scheduler->now;
    }
}

uint32_t scheduler_thread(struct scheduler *scheduler, uint64_t id)
{
    const uint32_t index = idmap_add(&scheduler->thread_ids, id, (uint32_t)scheduler->threads.count);
    if (index == scheduler->threads.count)
        vec_push(&scheduler->threads, (struct traced_thread){0, NONE});
    return index;
}

static struct traced_thread *thread_of(const struct turn *turn)
{
    return &turn->scheduler->threads.items[turn->thread];
}

static struct traced_proc *proc_at(const struct scheduler *scheduler, uint32_t index)
{
    return index == NONE ? NULL : &scheduler->procs.items[index];
}

/* Returns the goroutine if it is in that state, or else NULL. */
static struct traced_goroutine *goroutine_in(const struct turn *turn, uint64_t id, enum go_state state)
{
    struct traced_goroutine *goroutine = traced_goroutines_find(turn->scheduler->goroutines, id);
    return goroutine && goroutine->last.state == state ? goroutine : NULL;
}

static struct traced_goroutine *current_in(const struct turn *turn, enum go_state state)
{
    return goroutine_in(turn, thread_of(turn)->goroutine, state);
}

/* Moves the sequence on, if `number` is its next. */
static bool follows(const struct turn *turn, struct sequence *sequence, uint64_t number)
{
    const bool is_next =
        sequence->generation == turn->scheduler->generation && number == sequence->number + 1;
    sequence->number += is_next;
    return is_next;
}

/* Returns the goroutine that the event names, if it is in that state and this is its next event. */
static struct traced_goroutine *take_named(const struct turn *turn, enum go_state state)
{
    struct traced_goroutine *goroutine = goroutine_in(turn, turn->event->arguments[0], state);
    return goroutine && follows(turn, &goroutine->sequence, turn->event->arguments[1]) ? goroutine : NULL;
}

static enum step pass(const struct turn *turn)
{
    tick(turn->scheduler, turn->event->time);
    return STEP_TAKEN;
}

static enum step change(const struct turn *turn, struct traced_goroutine *goroutine, struct go_change to)
{
    to.time = tick(turn->scheduler, turn->event->time);
    traced_goroutine_change(turn->scheduler->goroutines, goroutine, to);
    return STEP_TAKEN;
}

static enum step proc_status(const struct turn *turn)
{
    struct scheduler *scheduler = turn->scheduler;
    const uint64_t state = turn->event->arguments[1];
    if (state < PROC_RUNNING || state > PROC_ABANDONED)
        return STEP_IMPOSSIBLE;
    const uint32_t index =
        idmap_add(&scheduler->proc_ids, turn->event->arguments[0], (uint32_t)scheduler->procs.count);
    if (index == scheduler->procs.count)
        vec_push(&scheduler->procs, (struct traced_proc){(enum proc_state)state});
    struct traced_proc *proc = &scheduler->procs.items[index];
    if (proc->state != state && (state != PROC_ABANDONED || proc->state != PROC_SYSCALL))
        return STEP_IMPOSSIBLE;
    proc->sequence = (struct sequence){scheduler->generation};
    if (state == PROC_RUNNING || state == PROC_SYSCALL)
        thread_of(turn)->proc = index;
    return pass(turn);
}

static enum step proc_start(const struct turn *turn)
{
    const uint32_t index = idmap_get(&turn->scheduler->proc_ids, turn->event->arguments[0]);
    struct traced_proc *proc = proc_at(turn->scheduler, index);
    if (!proc || proc->state != PROC_IDLE || thread_of(turn)->proc != NONE ||
        !follows(turn, &proc->sequence, turn->event->arguments[1]))
        return STEP_TOO_EARLY;
    proc->state = PROC_RUNNING;
    thread_of(turn)->proc = index;
    return pass(turn);
}

static enum step proc_stop(const struct turn *turn)
{
    struct traced_proc *proc = proc_at(turn->scheduler, thread_of(turn)->proc);
    if (!proc)
        return STEP_IMPOSSIBLE;
    proc->state = PROC_IDLE;
    thread_of(turn)->proc = NONE;
    return pass(turn);
}

static enum step proc_steal(const struct turn *turn)
{
    struct scheduler *scheduler = turn->scheduler;
    const uint32_t index = idmap_get(&scheduler->proc_ids, turn->event->arguments[0]);
    struct traced_proc *proc = proc_at(scheduler, index);
    if (!proc || proc->state < PROC_SYSCALL || !follows(turn, &proc->sequence, turn->event->arguments[1]))
        return STEP_TOO_EARLY;
    if (proc->state == PROC_SYSCALL) {
        const uint32_t loser = idmap_get(&scheduler->thread_ids, turn->event->arguments[2]);
        if (loser == NONE || scheduler->threads.items[loser].proc != index)
            return STEP_IMPOSSIBLE;
        scheduler->threads.items[loser].proc = NONE;
    }
    proc->state = PROC_IDLE;
    return pass(turn);
}

/* Each generation states every goroutine once, before its first event or else at the end. */
static enum step go_status(const struct turn *turn)
{
    struct scheduler *scheduler = turn->scheduler;
    const uint64_t *arguments = turn->event->arguments, id = arguments[0], state = arguments[2];
    struct traced_goroutine *goroutine = traced_goroutines_find(scheduler->goroutines, id);
    const bool is_known =
        goroutine && goroutine->last.state != GO_UNSEEN && goroutine->last.state != GO_ENDED;
    if (!id || state < GO_RUNNABLE || state > GO_WAITING ||
        (is_known ? goroutine->last.state != state : scheduler->generation != scheduler->first_generation))
        return STEP_IMPOSSIBLE;
    if (!is_known) {
        const bool has_ended = goroutine && goroutine->last.state == GO_ENDED;
        if (!goroutine || has_ended)
            goroutine = traced_goroutines_add(scheduler->goroutines, id, 0);
        traced_goroutine_change(
            scheduler->goroutines, goroutine,
            (struct go_change){has_ended ? scheduler->now : scheduler->start, (enum go_state)state});
    }
    traced_goroutine_show_stack(scheduler->goroutines, goroutine, (uint32_t)arguments[3]);
    goroutine->sequence = (struct sequence){scheduler->generation};
    if (state == GO_RUNNING || state == GO_SYSCALL) {
        const uint32_t thread =
            state == GO_RUNNING ? turn->thread : scheduler_thread(scheduler, arguments[1]);
        scheduler->threads.items[thread].goroutine = id;
    }
    return pass(turn);
}

static enum step go_create(const struct turn *turn, enum go_state state)
{
    struct scheduler *scheduler = turn->scheduler;
    const uint64_t *arguments = turn->event->arguments, id = arguments[0];
    const struct traced_goroutine *earlier = traced_goroutines_find(scheduler->goroutines, id);
    if (!id || (earlier && earlier->last.state != GO_ENDED && earlier->last.state != GO_UNSEEN))
        return STEP_IMPOSSIBLE;
    struct traced_goroutine *creator = current_in(turn, GO_RUNNING);
    const uint64_t task = creator ? traced_goroutine_task(creator) : 0;
    if (creator)
        traced_goroutine_show_stack(scheduler->goroutines, creator, (uint32_t)arguments[2]);
    struct traced_goroutine *goroutine =
        traced_goroutines_add(scheduler->goroutines, id, (uint32_t)arguments[1]);
    goroutine->sequence = (struct sequence){scheduler->generation};
    goroutine->task = task;
    if (state == GO_SYSCALL)
        thread_of(turn)->goroutine = id;
    change(turn, goroutine, (struct go_change){.state = state, .stack = (uint32_t)arguments[1]});
    goroutine->has_changed = true;
    return STEP_TAKEN;
}

static enum step go_start(const struct turn *turn)
{
    struct traced_goroutine *goroutine = take_named(turn, GO_RUNNABLE);
    if (!goroutine)
        return STEP_TOO_EARLY;
    if (thread_of(turn)->goroutine)
        return STEP_IMPOSSIBLE;
    thread_of(turn)->goroutine = goroutine->id;
    return change(turn, goroutine, (struct go_change){.state = GO_RUNNING});
}

/* An event that has no reason or stack has zeros in their place. */
static enum step go_stop(const struct turn *turn, enum go_state state)
{
    struct traced_goroutine *goroutine = current_in(turn, GO_RUNNING);
    if (!goroutine)
        return STEP_IMPOSSIBLE;
    thread_of(turn)->goroutine = 0;
    const uint32_t reason = (uint32_t)turn->event->arguments[0], stack = (uint32_t)turn->event->arguments[1];
    return change(turn, goroutine, (struct go_change){0, state, reason, stack, stack});
}

static enum step go_unblock(const struct turn *turn)
{
    struct traced_goroutine *goroutine = take_named(turn, GO_WAITING);
    return goroutine ? change(turn, goroutine,
                              (struct go_change){.state = GO_RUNNABLE,
                                                 .cause = (uint32_t)turn->event->arguments[2]})
                     : STEP_TOO_EARLY;
}

/* From one coroutine to another, as iter.Pull does. */
static enum step go_switch(const struct turn *turn, enum go_state left_in)
{
    struct traced_goroutine *from = current_in(turn, GO_RUNNING);
    if (!from)
        return STEP_IMPOSSIBLE;
    struct traced_goroutine *to = take_named(turn, GO_WAITING);
    if (!to)
        return STEP_TOO_EARLY;
    thread_of(turn)->goroutine = to->id;
    change(turn, to, (struct go_change){.state = GO_RUNNABLE});
    change(turn, from, (struct go_change){.state = left_in});
    return change(turn, to, (struct go_change){.state = GO_RUNNING});
}

static enum step syscall_begin(const struct turn *turn)
{
    struct traced_goroutine *goroutine = current_in(turn, GO_RUNNING);
    struct traced_proc *proc = proc_at(turn->scheduler, thread_of(turn)->proc);
    if (!goroutine || !proc || !follows(turn, &proc->sequence, turn->event->arguments[0]))
        return STEP_IMPOSSIBLE;
    proc->state = PROC_SYSCALL;
    return change(turn, goroutine,
                  (struct go_change){.state = GO_SYSCALL, .stack = (uint32_t)turn->event->arguments[1]});
}

static enum step syscall_end(const struct turn *turn, enum go_state state)
{
    struct traced_thread *thread = thread_of(turn);
    struct traced_proc *proc = proc_at(turn->scheduler, thread->proc);
    const bool keeps_proc = proc && proc->state == PROC_SYSCALL;
    if (state == GO_RUNNABLE && keeps_proc)
        return STEP_TOO_EARLY; /* the proc is yet to be stolen */
    struct traced_goroutine *goroutine = current_in(turn, GO_SYSCALL);
    if (!goroutine || (state == GO_RUNNING && !keeps_proc))
        return STEP_IMPOSSIBLE;
    if (state == GO_RUNNING)
        proc->state = PROC_RUNNING;
    else
        thread->goroutine = 0;
    if (state == GO_ENDED && proc) {
        proc->state = PROC_ABANDONED;
        thread->proc = NONE;
        pass(turn);
    }
    return change(turn, goroutine, (struct go_change){.state = state});
}

static struct profile *profile_of(const struct scheduler *scheduler)
{
    return scheduler->goroutines->samples->builder->profile;
}

static void end_mark(struct scheduler *scheduler, struct time_mark *mark)
{
    mark->interval.end = scheduler->now;
    if (mark->name)
        vec_push(&profile_of(scheduler)->times.marks, *mark);
    mark->name = 0;
}

static enum step collect(const struct turn *turn)
{
    struct scheduler *scheduler = turn->scheduler;
    const uint8_t code = turn->event->code;
    const bool is_first = !scheduler->has_collected &&
                          (code == CODE_GC_BEGIN ||
                           (code == CODE_GC_ACTIVE && scheduler->generation == scheduler->first_generation));
    if (!is_first && turn->event->arguments[0] != scheduler->collection + 1)
        return STEP_TOO_EARLY;
    scheduler->collection = turn->event->arguments[0];
    scheduler->has_collected = true;
    pass(turn);
    if (code == CODE_GC_END)
        end_mark(scheduler, &scheduler->collecting);
    else if (!scheduler->collecting.name)
        scheduler->collecting =
            (struct time_mark){{code == CODE_GC_BEGIN ? scheduler->now : scheduler->start},
                               profile_intern(profile_of(scheduler), "GC")};
    return STEP_TAKEN;
}

static enum step stop_or_start_world(const struct turn *turn)
{
    struct scheduler *scheduler = turn->scheduler;
    struct profile *profile = profile_of(scheduler);
    pass(turn);
    end_mark(scheduler, &scheduler->stopped);
    if (turn->event->code == CODE_WORLD_STOP) {
        struct buffer name = {0};
        buffer_format(&name, "stop the world: %s",
                      profile_text(profile, (uint32_t)turn->event->arguments[0]));
        scheduler->stopped = (struct time_mark){{scheduler->now}, profile_intern(profile, name.bytes)};
        buffer_free(&name);
    }
    return STEP_TAKEN;
}

static enum step annotate(const struct turn *turn)
{
    struct traced_goroutine *goroutine = current_in(turn, GO_RUNNING);
    if (!goroutine)
        return STEP_IMPOSSIBLE;
    struct trace_event event = *turn->event;
    event.time = tick(turn->scheduler, event.time);
    traced_goroutine_annotate(turn->scheduler->goroutines, goroutine, &event);
    return STEP_TAKEN;
}

enum step scheduler_step(struct scheduler *scheduler, uint32_t thread, const struct trace_event *event)
{
    const struct turn turn = {scheduler, thread, event};
    switch (event->code) {
    case CODE_PROC_STATUS:
        return proc_status(&turn);
    case CODE_PROC_START:
        return proc_start(&turn);
    case CODE_PROC_STOP:
        return proc_stop(&turn);
    case CODE_PROC_STEAL:
        return proc_steal(&turn);
    case CODE_GO_STATUS:
    case CODE_GO_STATUS_STACK:
        return go_status(&turn);
    case CODE_GO_CREATE:
        return go_create(&turn, GO_RUNNABLE);
    case CODE_GO_CREATE_BLOCKED:
        return go_create(&turn, GO_WAITING);
    case CODE_GO_CREATE_SYSCALL:
        return go_create(&turn, GO_SYSCALL);
    case CODE_GO_START:
        return go_start(&turn);
    case CODE_GO_STOP:
        return go_stop(&turn, GO_RUNNABLE);
    case CODE_GO_BLOCK:
        return go_stop(&turn, GO_WAITING);
    case CODE_GO_DESTROY:
        return go_stop(&turn, GO_ENDED);
    case CODE_GO_UNBLOCK:
        return go_unblock(&turn);
    case CODE_GO_SWITCH:
        return go_switch(&turn, GO_WAITING);
    case CODE_GO_SWITCH_DESTROY:
        return go_switch(&turn, GO_ENDED);
    case CODE_SYSCALL_BEGIN:
        return syscall_begin(&turn);
    case CODE_SYSCALL_END:
        return syscall_end(&turn, GO_RUNNING);
    case CODE_SYSCALL_END_BLOCKED:
        return syscall_end(&turn, GO_RUNNABLE);
    case CODE_GO_DESTROY_SYSCALL:
        return syscall_end(&turn, GO_ENDED);
    case CODE_GC_ACTIVE:
    case CODE_GC_BEGIN:
    case CODE_GC_END:
        return collect(&turn);
    case CODE_WORLD_STOP:
    case CODE_WORLD_START:
        return stop_or_start_world(&turn);
    case CODE_TASK_BEGIN:
    case CODE_TASK_END:
    case CODE_REGION_BEGIN:
    case CODE_REGION_END:
        return annotate(&turn);
    default:
        return pass(&turn);
    }
}

void scheduler_sample(struct scheduler *scheduler, const struct trace_event *sample)
{
    const uint64_t id = sample->arguments[0];
    struct traced_goroutine *goroutine = traced_goroutines_find(scheduler->goroutines, id);
    /* One that has run since before the trace is stated only at its first event. */
    if (!goroutine && id && scheduler->generation == scheduler->first_generation)
        goroutine = traced_goroutines_add(scheduler->goroutines, id, 0);
    traced_goroutine_sample(scheduler->goroutines, goroutine, tick(scheduler, sample->time),
                            (uint32_t)sample->arguments[1]);
}

void scheduler_finish(struct scheduler *scheduler)
{
    end_mark(scheduler, &scheduler->collecting);
    end_mark(scheduler, &scheduler->stopped);
    traced_goroutines_finish(scheduler->goroutines, scheduler->now);
}

void scheduler_free(struct scheduler *scheduler)
{
    vec_free(&scheduler->threads);
    vec_free(&scheduler->procs);
    idmap_free(&scheduler->thread_ids);
    idmap_free(&scheduler->proc_ids);
}
