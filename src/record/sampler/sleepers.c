#include "sleepers.h"

#include <sys/uio.h>

#include "made_up.h"
#include "proc.h"
#include "ptui/base/cursor.h"
#include "ptui/base/text.h"

enum { LONGEST_STACK = 60 * 1024, MOST_AT_ONCE = 32, MISC_PREEMPTED = 1 << 14 };

/* The file ends in the thread's stack pointer and pc, unless it says "running". */
static bool find_registers(struct sleeper *sleeper)
{
    char line[512];
    char *last =
        proc_read_line(sleeper->pid, sleeper->tid, "syscall", line, sizeof line) ? strrchr(line, ' ') : NULL;
    if (!last)
        return false;
    sleeper->pc = strtoull(last, NULL, 16);
    *last = '\0';
    last = strrchr(line, ' ');
    sleeper->sp = last ? strtoull(last, NULL, 16) : 0;
    return sleeper->pc && sleeper->sp;
}

/* `room` has LONGEST_STACK bytes. The stack stays empty if the thread has moved meanwhile. */
static void read_stack(struct sleeper *sleeper, void *room)
{
    struct sleeper after = *sleeper;
    if (!find_registers(sleeper))
        return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const struct iovec own = {room, LONGEST_STACK}, theirs = {(void *)(uintptr_t)sleeper->sp, LONGEST_STACK};
    const ssize_t size = process_vm_readv((pid_t)sleeper->tid, &own, 1, &theirs, 1, 0);
    sleeper->stack = room;
    if (size > 0 && find_registers(&after) && after.sp == sleeper->sp && after.pc == sleeper->pc)
        sleeper->stack_size = (size_t)size / sizeof(uint64_t) * sizeof(uint64_t);
}

static bool is_asleep(const struct sleeper *sleeper)
{
    char line[512];
    const char *state =
        proc_read_line(sleeper->pid, sleeper->tid, "stat", line, sizeof line) ? strrchr(line, ')') : NULL;
    return state && (text_starts(state, ") S") || text_starts(state, ") D"));
}

void sleepers_at_start(const struct counters *counters, int64_t pid, const index_vec *threads, uint64_t time,
                       byte_vec *out)
{
    uint8_t *room = memory_zeroed(LONGEST_STACK, 1);
    for (size_t i = 0; i < threads->count; i++) {
        struct sleeper sleeper = {(uint32_t)pid, threads->items[i], time};
        if (!is_asleep(&sleeper))
            continue;
        read_stack(&sleeper, room);
        made_up_stack(out, counters, &sleeper);
        made_up_sleep(out, &sleeper);
    }
    free(room);
}

/* Each CPU's records come in turn, so a later one may be older. */
static void follow_switch(struct sleepers *sleepers, struct cursor stamp, uint16_t misc)
{
    const uint32_t pid = cursor_u32(&stamp), tid = cursor_u32(&stamp);
    const uint64_t time = cursor_u64(&stamp);
    const uint32_t index = idmap_add(&sleepers->by_tid, tid, (uint32_t)sleepers->threads.count);
    vec_reserve(&sleepers->threads, 1);
    if (index == sleepers->threads.count)
        vec_push(&sleepers->threads, (struct followed_thread){0});
    struct followed_thread *thread = &sleepers->threads.items[index];
    if (time <= thread->switched_at)
        return;
    *thread = (struct followed_thread){pid, tid, time,
                                       misc & PERF_RECORD_MISC_SWITCH_OUT && !(misc & MISC_PREEMPTED)};
    if (thread->is_wanted)
        vec_push(&sleepers->wanted, index);
}

void sleepers_follow(struct sleepers *sleepers, const byte_vec *records, size_t from)
{
    for (struct perf_event_header header; from < records->count; from += header.size) {
        memcpy(&header, records->items + from, sizeof header);
        if (header.type == PERF_RECORD_SWITCH)
            follow_switch(sleepers,
                          (struct cursor){records->items + from + sizeof header, header.size - sizeof header},
                          header.misc);
    }
}

static void read_some(struct sleepers *sleepers, const struct counters *counters, byte_vec *out,
                      struct idmap *holes)
{
    struct sleeper found[MOST_AT_ONCE];
    size_t count = 0;
    while (sleepers->wanted.count && count < MOST_AT_ONCE) {
        struct followed_thread *thread =
            &sleepers->threads.items[sleepers->wanted.items[--sleepers->wanted.count]];
        if (thread->is_wanted)
            found[count++] = (struct sleeper){thread->pid, thread->tid, thread->switched_at};
        thread->is_wanted = false;
    }
    if (!count)
        return;
    uint8_t *room = memory_resize(NULL, count, LONGEST_STACK);
    for (size_t i = 0; i < count; i++)
        read_stack(&found[i], room + i * LONGEST_STACK);
    const size_t from = out->count;
    counters_drain(counters, out, holes);
    sleepers_follow(sleepers, out, from);
    for (size_t i = 0; i < count; i++) {
        if (sleepers->threads.items[idmap_get(&sleepers->by_tid, found[i].tid)].switched_at != found[i].time)
            continue;
        made_up_stack(out, counters, &found[i]);
        sleepers->has_read_any |= found[i].stack_size > 0;
    }
    free(room);
}

/* A stack must follow its switch closely to be put in order with it, and the rings must not wait for long. */
void sleepers_read(struct sleepers *sleepers, const struct counters *counters, byte_vec *out,
                   struct idmap *holes)
{
    for (size_t turns = sleepers->wanted.count / MOST_AT_ONCE + 1; turns > 0; turns--)
        read_some(sleepers, counters, out, holes);
}

void sleepers_free(struct sleepers *sleepers)
{
    idmap_free(&sleepers->by_tid);
    vec_free(&sleepers->threads);
    vec_free(&sleepers->wanted);
}
