#include "records.h"

#include "formats/common/slice.h"

/* " lost 12" */
static bool follow_loss(struct perf_profile *perf, const char *rest)
{
    const char *lost = strstr(rest, "lost");
    int64_t count = 0;
    if (!lost)
        return true;
    lost += strcspn(lost, "0123456789");
    if (!field_integer(&lost, &count))
        return false;
    perf_profile_add_lost(perf, (uint64_t)count);
    if (!text_starts(rest, "_SAMPLES")) /* which are summed, at the end */
        perf_profile_mark_loss(perf);
    return true;
}

/* " IN", " OUT preempt" or "_CPU_WIDE OUT  next pid/tid: 7/7" */
static bool follow_switch(struct perf_profile *perf, const char *rest, const struct perf_profile_sample *who)
{
    const bool is_cpu_wide = field_match(&rest, "_CPU_WIDE", NULL);
    enum perf_switch kind = PERF_SWITCH_IN;
    rest = field_start(rest);
    if (field_match(&rest, "OUT", NULL))
        kind = text_starts(field_start(rest), "preempt") ? PERF_SWITCH_PREEMPTED : PERF_SWITCH_BLOCKED;
    else if (!text_starts(rest, "IN"))
        return false;
    perf_profile_add_switch(perf, kind, is_cpu_wide, who);
    return true;
}

/* "(7:8):(7:7)", where the parent comes second */
static bool follow_task(struct perf_profile *perf, enum perf_change change, const char *rest, uint64_t time)
{
    int64_t ids[2];
    if (!field_match(&rest, "(#:#)", ids))
        return false;
    perf_profile_follow_thread(perf, change, ids[1], time);
    return true;
}

/* ": name:7/8" or " exec: name:7/7" */
static bool follow_name(struct perf_profile *perf, const char *rest, uint64_t time)
{
    const char *at = strrchr(rest, ':');
    int64_t ids[2];
    if (!at || !field_match(&at, ":#/#", ids))
        return false;
    const bool is_exec = text_starts(field_start(rest), "exec");
    perf_profile_follow_thread(perf, is_exec ? PERF_THREAD_EXECUTED : PERF_THREAD_NAMED, ids[1], time);
    return true;
}

bool script_follow_record(struct perf_profile *perf, const char *record,
                          const struct perf_profile_sample *who)
{
    if (field_match(&record, "PERF_RECORD_LOST", NULL))
        return follow_loss(perf, record);
    if (field_match(&record, "PERF_RECORD_SWITCH", NULL))
        return follow_switch(perf, record, who);
    if (field_match(&record, "PERF_RECORD_FORK", NULL))
        return follow_task(perf, PERF_THREAD_FORKED, record, who->time);
    if (field_match(&record, "PERF_RECORD_EXIT", NULL))
        return follow_task(perf, PERF_THREAD_EXITED, record, who->time);
    return !field_match(&record, "PERF_RECORD_COMM", NULL) || follow_name(perf, record, who->time);
}
