#include "threads.h"

/* Newer than some systems' headers. */
enum { MISC_PREEMPTED = 1 << 14 };

static int64_t known_number(uint32_t number)
{
    return number == NONE ? PERF_UNKNOWN : (int64_t)number;
}

struct perf_profile_sample perf_thread_of(const struct perf_processes *processes, uint32_t pid, uint32_t tid,
                                          uint32_t cpu)
{
    return (struct perf_profile_sample){.process = perf_thread_name(processes, pid),
                                        .thread = perf_thread_name(processes, tid),
                                        .pid = known_number(pid),
                                        .tid = known_number(tid),
                                        .cpu = known_number(cpu)};
}

/* A CPU's record names the other thread too, but that has a record of its own. */
static void follow_switch(struct perf_profile *perf, const struct perf_processes *processes,
                          struct perf_record record)
{
    const struct perf_stamp stamp = perf_stamp_of(&processes->header->events, &record);
    struct perf_profile_sample who = perf_thread_of(processes, stamp.pid, stamp.tid, NONE);
    who.time = stamp.time;
    perf_profile_add_switch(perf,
                            !(record.misc & PERF_RECORD_MISC_SWITCH_OUT) ? PERF_SWITCH_IN
                            : record.misc & MISC_PREEMPTED               ? PERF_SWITCH_PREEMPTED
                                                                         : PERF_SWITCH_BLOCKED,
                            record.type == PERF_RECORD_SWITCH_CPU_WIDE, &who);
}

static void follow_change(struct perf_profile *perf, const struct perf_processes *processes,
                          struct perf_record record, enum perf_change change)
{
    const uint64_t time = perf_time_of(&processes->header->events, &record);
    cursor_take_items(&record.body, record.type == PERF_RECORD_COMM ? 1 : 2, sizeof(uint32_t));
    perf_profile_follow_thread(perf, change, known_number(cursor_u32(&record.body)), time);
}

void perf_threads_follow(struct perf_profile *perf, const struct perf_processes *processes,
                         struct perf_record record)
{
    if (record.type == PERF_RECORD_SWITCH || record.type == PERF_RECORD_SWITCH_CPU_WIDE)
        follow_switch(perf, processes, record);
    else if (record.type == PERF_RECORD_LOST)
        perf_profile_mark_loss(perf);
    else if (record.type == PERF_RECORD_FORK)
        follow_change(perf, processes, record, PERF_THREAD_FORKED);
    else if (record.type == PERF_RECORD_EXIT)
        follow_change(perf, processes, record, PERF_THREAD_EXITED);
    else if (record.type == PERF_RECORD_COMM)
        follow_change(perf, processes, record,
                      record.misc & PERF_RECORD_MISC_COMM_EXEC ? PERF_THREAD_EXECUTED : PERF_THREAD_NAMED);
}
