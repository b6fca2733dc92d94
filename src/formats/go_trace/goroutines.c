#include "goroutines.h"

#include "ptui/base/text.h"

enum {
    MOST_POSTPONED = 64,
    MOST_REGIONS = 1000, /* more are never ended, so the innermost is replaced */
    FEWEST_DROPPED = 1000,
    ROOTS_LEFT_OUT = 2, /* runtime.goexit and runtime.main, which count towards the limit on depth */
    WAITING = MEASURE_BIT(MEASURE_OFF_CPU) | MEASURE_BIT(MEASURE_WALL),
    RUNNING = MEASURE_BIT(MEASURE_RUNNING) | MEASURE_BIT(MEASURE_WALL),
};

static struct profile *profile_of(const struct traced_goroutines *all)
{
    return all->samples->builder->profile;
}

void traced_goroutines_begin(struct traced_goroutines *all)
{
    static const char *const names[GO_ENDED] = {"", "runnable", "running", "syscall", "waiting"};
    for (size_t state = 0; state < GO_ENDED; state++)
        all->state_names[state] = profile_intern(profile_of(all), names[state]);
}

struct traced_goroutine *traced_goroutines_find(const struct traced_goroutines *all, uint64_t id)
{
    const uint32_t index = idmap_get(&all->ids, id);
    return index == NONE ? NULL : &all->list.items[index];
}

static bool is_helper(const char *start)
{
    static const char *const prefixes[] = {"runtime.",       "runtime/trace.",
                                           "runtime/pprof.", "os/signal.",
                                           "unique.",        "net/http.(*connReader).backgroundRead"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(start, prefixes[i]))
            return !text_equal(start, "runtime.main");
    return false;
}

/* Whether the stack is that of the request for this trace, or for a CPU profile beside it. */
static bool is_recorder(struct traced_goroutines *all, uint32_t stack)
{
    uint32_t answer = idmap_get(&all->recorders, stack);
    if (answer != NONE)
        return answer;
    const struct builder_stack found = trace_samples_stack(all->samples, stack);
    answer = false;
    for (size_t i = 0; i < found.depth; i++)
        answer |= text_equal(
            trace_samples_name(all->samples, trace_samples_function(all->samples, found.locations[i])),
            "net/http/pprof.sleep");
    return idmap_add(&all->recorders, stack, answer);
}

static void count(struct traced_goroutines *all, struct traced_goroutine *goroutine, struct trace_span span)
{
    if (span.state != all->state_names[GO_RUNNING] && (goroutine->is_helper || is_recorder(all, span.stack)))
        span.measures &= ~(WAITING | MEASURE_BIT(MEASURE_PARKED));
    if (span.measures)
        trace_samples_add(all->samples, goroutine->owner, &span);
}

static void relabel(struct traced_goroutines *all, struct traced_goroutine *goroutine)
{
    goroutine->labels.region = goroutine->regions.count ? vec_last(&goroutine->regions).name : 0;
    goroutine->labels.task = trace_tasks_name(&all->tasks, traced_goroutine_task(goroutine));
    goroutine->owner = trace_samples_owner(all->samples, goroutine->labels);
}

static void set_start(struct traced_goroutines *all, struct traced_goroutine *goroutine, uint32_t function)
{
    goroutine->labels.start = function;
    goroutine->is_helper = is_helper(trace_samples_name(all->samples, function));
    goroutine->seeks_start = false;
    const uint32_t earlier = idmap_add(&all->started, function, 0);
    if (earlier < TRACE_NAMED_GOROUTINES) {
        idmap_set(&all->started, function, earlier + 1);
    } else {
        goroutine->labels.goroutine = TRACE_OTHER_GOROUTINES;
        all->has_others = true;
    }
    relabel(all, goroutine);
    for (size_t i = 0; i < goroutine->postponed.count; i++)
        count(all, goroutine, goroutine->postponed.items[i]);
    vec_free(&goroutine->postponed);
}

static void stop_seeking(struct traced_goroutines *all, struct traced_goroutine *goroutine)
{
    if (goroutine->seeks_start)
        set_start(all, goroutine, NONE);
}

static void seek_start(struct traced_goroutines *all, struct traced_goroutine *goroutine, uint32_t stack)
{
    if (!goroutine->seeks_start)
        return;
    const struct builder_stack found = trace_samples_stack(all->samples, stack);
    if (found.depth && found.depth < TRACE_MOST_FRAMES - ROOTS_LEFT_OUT)
        set_start(all, goroutine, trace_samples_function(all->samples, found.locations[found.depth - 1]));
}

static void add_span(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                     struct trace_span span)
{
    if (goroutine->postponed.count == MOST_POSTPONED)
        stop_seeking(all, goroutine);
    if (goroutine->seeks_start)
        vec_push(&goroutine->postponed, span);
    else
        count(all, goroutine, span);
}

static void drop_ended(struct traced_goroutines *all)
{
    size_t kept = 0;
    idmap_free(&all->ids);
    for (size_t i = 0; i < all->list.count; i++)
        if (all->list.items[i].last.state != GO_ENDED) {
            idmap_set(&all->ids, all->list.items[i].id, (uint32_t)kept);
            all->list.items[kept++] = all->list.items[i];
        }
    all->list.count = kept;
    all->ended = 0;
}

struct traced_goroutine *traced_goroutines_add(struct traced_goroutines *all, uint64_t id,
                                               uint32_t first_stack)
{
    if (all->ended > FEWEST_DROPPED + all->list.count / 2)
        drop_ended(all);
    idmap_set(&all->ids, id, (uint32_t)all->list.count);
    vec_push(&all->list, (struct traced_goroutine){id, .labels = {id, NONE}, .seeks_start = true});
    seek_start(all, &vec_last(&all->list), first_stack);
    return &vec_last(&all->list);
}

/* By the rules of go tool trace -pprof. */
static uint32_t measures_of_reason(struct traced_goroutines *all, uint32_t reason)
{
    const uint32_t known = idmap_get(&all->reasons, reason);
    if (known != NONE)
        return known;
    const char *text = profile_text(profile_of(all), reason);
    const bool is_sync = strstr(text, "chan") || strstr(text, "sync") || strstr(text, "select");
    return idmap_add(&all->reasons, reason,
                     is_sync                       ? MEASURE_BIT(MEASURE_SYNC)
                     : text_equal(text, "network") ? MEASURE_BIT(MEASURE_NETWORK)
                                                   : 0);
}

static bool has_reason(const struct traced_goroutines *all, const struct go_change *change,
                       const char *reason)
{
    return text_equal(profile_text(profile_of(all), change->reason), reason);
}

/* Counts the present state up to `next`, which is GO_UNSEEN where the trace ends. */
static void count_state(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                        const struct go_change *next)
{
    const struct go_change *last = &goroutine->last;
    if (last->state == GO_UNSEEN || last->state == GO_ENDED || next->time <= last->time)
        return;
    struct trace_span span = {{last->time, next->time}, last->stack, all->state_names[last->state], WAITING};
    /* go tool trace counts only the waits that end, from when a goroutine is first seen to run. */
    const bool is_whole = next->state != GO_UNSEEN && goroutine->has_run;
    if (last->state == GO_RUNNING) {
        /* Preemption strikes anywhere, as a profiler does. A wait says nothing of where the time before went.
         */
        span.stack = has_reason(all, next, "preempted") ? next->stack : 0;
        span.measures = RUNNING;
    } else if (last->state == GO_RUNNABLE) {
        if (is_whole && last->cause == last->stack && last->stack)
            span.measures |= MEASURE_BIT(MEASURE_SCHEDULER);
        else if (is_whole)
            add_span(
                all, goroutine,
                (struct trace_span){span.interval, last->cause, span.state, MEASURE_BIT(MEASURE_SCHEDULER)});
    } else if (next->state == GO_UNSEEN && (!goroutine->has_changed || has_reason(all, last, "forever"))) {
        span.measures = MEASURE_BIT(MEASURE_PARKED);
    } else if (is_whole) {
        span.measures |=
            last->state == GO_SYSCALL ? MEASURE_BIT(MEASURE_SYSCALL) : measures_of_reason(all, last->reason);
    }
    if (last->state == GO_WAITING && last->reason)
        span.state = last->reason;
    add_span(all, goroutine, span);
}

void traced_goroutine_change(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                             struct go_change change)
{
    seek_start(all, goroutine, change.stack);
    count_state(all, goroutine, &change);
    if (!change.stack && change.state == GO_RUNNABLE && goroutine->last.state != GO_RUNNING)
        change.stack = goroutine->last.stack;
    goroutine->has_changed = goroutine->last.state != GO_UNSEEN;
    goroutine->has_run |= change.state == GO_RUNNING;
    goroutine->last = change;
    if (change.state == GO_ENDED) {
        stop_seeking(all, goroutine);
        vec_free(&goroutine->regions);
        all->ended++;
    } else if (!goroutine->seeks_start &&
               goroutine->labels.task != trace_tasks_name(&all->tasks, traced_goroutine_task(goroutine))) {
        relabel(all, goroutine); /* another goroutine gave it a task, or ended that */
    }
}

void traced_goroutine_show_stack(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                                 uint32_t stack)
{
    seek_start(all, goroutine, stack);
    if (!goroutine->last.stack && goroutine->last.state != GO_RUNNING)
        goroutine->last.stack = stack;
}

void traced_goroutine_sample(struct traced_goroutines *all, struct traced_goroutine *goroutine, int64_t time,
                             uint32_t stack)
{
    const struct trace_span span = {
        {time, time}, stack, all->state_names[GO_RUNNING], MEASURE_BIT(MEASURE_CPU)};
    if (goroutine)
        add_span(all, goroutine, span);
    else
        trace_samples_add(all->samples,
                          trace_samples_owner(all->samples, (struct trace_owner){.start = NONE}), &span);
}

uint64_t traced_goroutine_task(const struct traced_goroutine *goroutine)
{
    const uint64_t of_region = goroutine->regions.count ? vec_last(&goroutine->regions).task : 0;
    return of_region ? of_region : goroutine->task;
}

void traced_goroutine_annotate(struct traced_goroutines *all, struct traced_goroutine *goroutine,
                               const struct trace_event *event)
{
    const uint64_t task = event->arguments[0];
    const size_t stack_argument = event->code == CODE_TASK_BEGIN ? 3 : event->code == CODE_TASK_END ? 1 : 2;
    seek_start(all, goroutine, (uint32_t)event->arguments[stack_argument]);
    stop_seeking(all, goroutine);
    /* What ran so far has the old labels. */
    traced_goroutine_change(all, goroutine, (struct go_change){event->time, GO_RUNNING});
    if (event->code == CODE_TASK_BEGIN) {
        trace_tasks_begin(&all->tasks,
                          (struct trace_task){task, event->arguments[1], (uint32_t)event->arguments[2]});
        goroutine->task = task;
    } else if (event->code == CODE_TASK_END) {
        const uint64_t parent = trace_tasks_end(&all->tasks, task);
        goroutine->task = goroutine->task == task ? parent : goroutine->task;
    } else if (event->code == CODE_REGION_BEGIN) {
        goroutine->regions.count -= goroutine->regions.count == MOST_REGIONS;
        vec_push(&goroutine->regions, (struct trace_region){task, (uint32_t)event->arguments[1]});
    } else if (goroutine->regions.count) { /* else it began before the trace */
        goroutine->regions.count--;
    }
    relabel(all, goroutine);
}

void traced_goroutines_finish(struct traced_goroutines *all, int64_t time)
{
    for (size_t i = 0; i < all->list.count; i++) {
        count_state(all, &all->list.items[i], &(struct go_change){time, GO_UNSEEN});
        stop_seeking(all, &all->list.items[i]);
    }
}

void traced_goroutines_free(struct traced_goroutines *all)
{
    for (size_t i = 0; i < all->list.count; i++) {
        vec_free(&all->list.items[i].regions);
        vec_free(&all->list.items[i].postponed);
    }
    vec_free(&all->list);
    idmap_free(&all->ids);
    idmap_free(&all->reasons);
    idmap_free(&all->recorders);
    idmap_free(&all->started);
    trace_tasks_free(&all->tasks);
}
