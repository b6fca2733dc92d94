#include "switches.h"

#include "ptui/profile/waiting.h"

/* A sample that no interrupt mask holds back can come this far on the wrong side of a switch. */
enum { SWITCH_SLACK = 1000000 };

enum standing {
    UNHEARD_OF,
    PRESENT, /* it is older than the recording, and has not been seen since */
    UNSTARTED,
    RUNNING,
    BLOCKED,
    PREEMPTED,
    GONE,
};

struct thread {
    struct owner owner;
    enum standing standing;
    uint64_t since;
    uint64_t losses;     /* of the recording, when it came to stand so or its stack was taken */
    uint64_t sampled_at; /* first, though it stood as waiting; or 0 */
    index_vec stack;     /* with which it left its CPU, or is about to */
};

static void add_nanos(uint64_t *sum, uint64_t more)
{
    *sum = more > UINT64_MAX - *sum ? UINT64_MAX : *sum + more;
}

static struct thread *thread_of(struct switches *switches, int64_t tid)
{
    const uint32_t index = idmap_add(&switches->by_tid, (uint64_t)tid, (uint32_t)switches->threads.count);
    if (index == switches->threads.count)
        vec_push(&switches->threads, (struct thread){0});
    return &switches->threads.items[index];
}

static bool is_waiting(const struct thread *thread)
{
    return thread->standing == BLOCKED || thread->standing == PREEMPTED;
}

static void stand(const struct switches *switches, struct thread *thread, enum standing standing,
                  uint64_t time)
{
    thread->standing = standing;
    thread->since = time;
    thread->losses = switches->losses;
    thread->sampled_at = 0;
    if (!is_waiting(thread))
        thread->stack.count = 0;
}

static void end_wait(struct perf_profile *perf, const struct thread *thread, uint64_t end)
{
    struct switches *switches = &perf->switches;
    const uint64_t start = thread->standing == PRESENT ? perf->earliest : thread->since;
    if (thread->sampled_at && end > thread->sampled_at + SWITCH_SLACK) {
        switches->broken++;
        return;
    }
    if (end <= start)
        return;
    struct owner owner = thread->owner;
    owner.state = profile_intern(perf->profile, thread->standing == PRESENT   ? THREAD_UNSEEN
                                                : thread->standing == BLOCKED ? THREAD_BLOCKED
                                                                              : THREAD_PREEMPTED);
    const struct builder_stack stack = {thread->stack.items, thread->stack.count};
    const uint32_t sample = tally_add(perf, GROUP_WAITS, &owner, stack, end - start);
    if (sample != NONE)
        times_add_lasting(&perf->profile->times, 0, sample,
                          (struct time_interval){(int64_t)start, (int64_t)end});
    add_nanos(&switches->waited, end - start);
    if (!stack.depth)
        add_nanos(&switches->stackless, end - start);
    if (thread->losses != switches->losses)
        add_nanos(&switches->across_losses, end - start);
}

/* A thread that has not been seen to come onto its CPU was there when the recording began. */
static void end_run(struct perf_profile *perf, const struct thread *thread, uint64_t end)
{
    struct switches *switches = &perf->switches;
    const uint64_t start = thread->standing == RUNNING ? thread->since : perf->earliest;
    const bool is_known = thread->standing == RUNNING ||
                          (thread->standing <= PRESENT && !switches->losses && switches->are_recorded);
    if (!is_known || end <= start)
        return;
    add_nanos(&switches->ran, end - start);
    if (!perf->shows_running)
        times_add_lasting(&switches->runs, 0, (uint32_t)(thread - switches->threads.items),
                          (struct time_interval){(int64_t)start, (int64_t)end});
}

/* For a record that only a running thread makes. */
static void drop_open_wait(struct switches *switches, struct thread *thread, uint64_t time)
{
    if (!is_waiting(thread))
        return;
    switches->broken++;
    stand(switches, thread, RUNNING, time);
}

void switches_see_sample(struct perf_profile *perf, const struct perf_profile_sample *sample, bool is_switch)
{
    struct switches *switches = &perf->switches;
    if (sample->tid <= 0)
        return;
    struct thread *thread = thread_of(switches, sample->tid);
    if (is_switch && thread->standing != GONE) {
        drop_open_wait(switches, thread, sample->time);
        thread->losses = switches->losses;
        thread->stack.count = 0;
        for (size_t i = 0; i < sample->stack.depth; i++)
            vec_push(&thread->stack, sample->stack.locations[i]);
    } else if (is_waiting(thread) && !thread->sampled_at && sample->time > thread->since + SWITCH_SLACK) {
        thread->sampled_at = sample->time;
    }
}

static void switch_out(struct perf_profile *perf, struct thread *thread, enum standing standing,
                       uint64_t time)
{
    drop_open_wait(&perf->switches, thread, time);
    if (thread->losses != perf->switches.losses) /* the stack may be that of an earlier switch */
        thread->stack.count = 0;
    end_run(perf, thread, time);
    stand(&perf->switches, thread, standing, time);
}

static void switch_in(struct perf_profile *perf, struct thread *thread, uint64_t time)
{
    if (is_waiting(thread) || (thread->standing == PRESENT && !perf->switches.losses))
        end_wait(perf, thread, time);
    stand(&perf->switches, thread, RUNNING, time);
}

/* A wait is on no CPU. */
static void name_thread(struct thread *thread, const struct perf_profile_sample *who)
{
    thread->owner = owner_of(who);
    thread->owner.cpu = PERF_UNKNOWN;
}

void perf_profile_add_switch(struct perf_profile *perf, enum perf_switch kind, bool is_cpu_wide,
                             const struct perf_profile_sample *who)
{
    struct switches *switches = &perf->switches;
    if (!is_real_time(who->time))
        return;
    tally_cover(perf, who->time);
    switches->are_recorded = true;
    switches->are_cpu_wide |= is_cpu_wide;
    if (who->tid <= 0) /* the idle task, or one that has ended */
        return;
    struct thread *thread = thread_of(switches, who->tid);
    if (thread->standing == GONE)
        return;
    name_thread(thread, who);
    if (kind == PERF_SWITCH_IN)
        switch_in(perf, thread, who->time);
    else
        switch_out(perf, thread, kind == PERF_SWITCH_PREEMPTED ? PREEMPTED : BLOCKED, who->time);
}

void perf_profile_follow_thread(struct perf_profile *perf, enum perf_change change, int64_t tid,
                                uint64_t time)
{
    struct switches *switches = &perf->switches;
    switches->show_exits = true;
    if (tid <= 0 || (change == PERF_THREAD_NAMED && time))
        return;
    struct thread *thread = thread_of(switches, tid);
    /* perf describes what is there when it starts, in records without a time. */
    if (!is_real_time(time)) {
        if (thread->standing == UNHEARD_OF)
            thread->standing = PRESENT;
        return;
    }
    perf->first_change = perf->first_change ? perf->first_change : time;
    perf->last_change = time;
    drop_open_wait(switches, thread, time);
    if (change == PERF_THREAD_FORKED) {
        stand(switches, thread, UNSTARTED, time);
    } else if (change == PERF_THREAD_EXITED) {
        if (thread->owner.tid)
            end_run(perf, thread, time);
        stand(switches, thread, GONE, time);
        vec_free(&thread->stack);
    } else if (thread->standing != RUNNING) {
        stand(switches, thread, RUNNING, time);
    }
}

static void add_runs(struct perf_profile *perf)
{
    const struct switches *switches = &perf->switches;
    for (size_t i = 0; i < switches->runs.tracks[0].count; i++) {
        const struct time_event run = times_event(&switches->runs, switches->runs.tracks[0].items[i]);
        const uint32_t sample = tally_add(perf, GROUP_RUNS, &switches->threads.items[run.sample].owner,
                                          (struct builder_stack){0}, run.weight);
        if (sample != NONE && run.length)
            times_add_lasting(&perf->profile->times, 0, sample,
                              (struct time_interval){run.start, run.start + run.length});
        else if (sample != NONE)
            times_add_instant(&perf->profile->times, 0, sample, run.start, run.weight);
    }
}

void switches_finish(struct perf_profile *perf)
{
    struct switches *switches = &perf->switches;
    if (!switches->are_recorded)
        return;
    /* A thread's own records stop while it runs its exit, but a CPU's show it leave as if to wait. */
    const bool waits_go_on = switches->show_exits || !switches->are_cpu_wide;
    for (size_t i = 0; i < switches->threads.count; i++) {
        const struct thread *thread = &switches->threads.items[i];
        if (thread->losses != switches->losses)
            switches->broken += is_waiting(thread);
        else if (is_waiting(thread) && waits_go_on)
            end_wait(perf, thread, perf->latest);
        else if (thread->standing == RUNNING && thread->owner.tid && switches->show_exits)
            end_run(perf, thread, perf->latest);
    }
    if (!perf->shows_running)
        add_runs(perf);
}

void switches_free(struct switches *switches)
{
    for (size_t i = 0; i < switches->threads.count; i++)
        vec_free(&switches->threads.items[i].stack);
    vec_free(&switches->threads);
    idmap_free(&switches->by_tid);
    times_free(&switches->runs);
}
