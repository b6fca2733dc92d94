#include "sample.h"

#include "formats/perf/metrics.h"

enum { WORD = sizeof(uint64_t), BRANCH_SIZE = 3 * WORD };

/* Newer than some systems' headers. */
enum { FORMAT_LOST = 1 << 4, BRANCH_HAS_INDEX = 1 << 17, BRANCH_HAS_COUNTERS = 1 << 19 };

static size_t count_times(uint64_t format)
{
    return (size_t)__builtin_popcountll(format &
                                        (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

/* A group has its times once, before the counters. A lone counter has them after its value. */
static struct cursor take_counters(struct cursor *body, uint64_t format)
{
    const size_t words = 1 + (size_t)__builtin_popcountll(format & (PERF_FORMAT_ID | FORMAT_LOST));
    if (!(format & PERF_FORMAT_GROUP))
        return cursor_take_items(body, words + count_times(format), WORD);
    const uint64_t count = cursor_u64(body);
    cursor_take_items(body, count_times(format), WORD);
    return cursor_take_items(body, count, words * WORD);
}

bool perf_sample_next_counter(struct perf_sample_record *sample, uint64_t *id, uint64_t *value)
{
    const uint64_t format = sample->attr->read_format;
    if (!sample->counters.left)
        return false;
    *value = cursor_u64(&sample->counters);
    if (!(format & PERF_FORMAT_GROUP))
        cursor_take_items(&sample->counters, count_times(format), WORD);
    *id = cursor_u64_if(&sample->counters, format & PERF_FORMAT_ID);
    cursor_u64_if(&sample->counters, format & FORMAT_LOST);
    return true;
}

static struct cursor take_branches(struct cursor *body, uint64_t type)
{
    const uint64_t count = cursor_u64(body);
    cursor_u64_if(body, type & BRANCH_HAS_INDEX);
    const struct cursor branches = cursor_take_items(body, count, BRANCH_SIZE);
    if (type & BRANCH_HAS_COUNTERS)
        cursor_take_items(body, count, WORD);
    return branches;
}

static void take_user_state(struct cursor *body, struct perf_sample_record *sample)
{
    const struct perf_event_attr *attr = sample->attr;
    sample->user_abi = cursor_u64_if(body, attr->sample_type & PERF_SAMPLE_REGS_USER);
    if (sample->user_abi)
        sample->user_registers =
            cursor_take_items(body, (uint64_t)__builtin_popcountll(attr->sample_regs_user), WORD);
    sample->user_stack_room = cursor_u64_if(body, attr->sample_type & PERF_SAMPLE_STACK_USER);
    if (!sample->user_stack_room)
        return;
    struct cursor room = cursor_take(body, sample->user_stack_room);
    sample->user_stack = cursor_take(&room, cursor_u64(body));
    body->overran |= room.overran;
}

/* Newer versions of perf keep the thread, the time asleep and the chain in the raw data. That is known by
 * its shape, since the event's name may come later or never. */
static bool take_raw_off_cpu(struct cursor raw, struct perf_sample_record *sample)
{
    const uint32_t pid = cursor_u32(&raw), tid = cursor_u32(&raw);
    const uint64_t period = cursor_u64(&raw);
    const struct cursor chain = cursor_take_items(&raw, cursor_u64(&raw), WORD);
    struct cursor entries = chain;
    if (raw.overran || cursor_u64(&entries) != PERF_CONTEXT_USER)
        return false;
    *sample = (struct perf_sample_record){sample->attr,         .ip = cursor_u64(&entries),
                                          .time = sample->time, .period = period,
                                          .pid = pid,           .tid = tid,
                                          .chain = chain};
    return true;
}

static void recognise_off_cpu(struct cursor raw, struct perf_sample_record *sample)
{
    if (sample->attr->type != PERF_TYPE_SOFTWARE || sample->attr->config != PERF_COUNT_SW_BPF_OUTPUT)
        return;
    sample->is_off_cpu = sample->attr->sample_type & PERF_SAMPLE_RAW ? take_raw_off_cpu(raw, sample)
                                                                     : sample->time >= PERF_NO_REAL_TIME;
    if (sample->is_off_cpu) {
        sample->mode = PERF_RECORD_MISC_USER;
        sample->cpu = NONE;
    }
}

/* Where the names come last, the tracepoint is known by its size, and by a prev_pid that is the running task.
 */
static bool is_of_sched_switch(struct cursor raw, const struct perf_event_attr *attr)
{
    enum { PADDED_SIZE = 68, COMMAND_SIZE = 16 };
    if (attr->type != PERF_TYPE_TRACEPOINT || raw.left != PADDED_SIZE)
        return false;
    cursor_u32(&raw);
    const uint32_t running = cursor_u32(&raw);
    cursor_take(&raw, COMMAND_SIZE);
    return running && cursor_u32(&raw) == running;
}

bool perf_sample_parse(const struct perf_event_attr *attr, struct perf_record record,
                       struct perf_sample_record *sample)
{
    const uint64_t type = attr->sample_type;
    struct cursor *body = &record.body;
    *sample = (struct perf_sample_record){.attr = attr,
                                          .mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK,
                                          .pid = NONE,
                                          .tid = NONE,
                                          .cpu = NONE};
    cursor_u64_if(body, type & PERF_SAMPLE_IDENTIFIER);
    sample->ip = cursor_u64_if(body, type & PERF_SAMPLE_IP);
    if (type & PERF_SAMPLE_TID) {
        sample->pid = cursor_u32(body);
        sample->tid = cursor_u32(body);
    }
    sample->time = cursor_u64_if(body, type & PERF_SAMPLE_TIME);
    cursor_u64_if(body, type & PERF_SAMPLE_ADDR);
    cursor_u64_if(body, type & PERF_SAMPLE_ID);
    cursor_u64_if(body, type & PERF_SAMPLE_STREAM_ID);
    if (type & PERF_SAMPLE_CPU) {
        sample->cpu = cursor_u32(body);
        cursor_u32(body);
    }
    const uint64_t fixed_period = attr->freq ? 1 : attr->sample_period;
    sample->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(body) : fixed_period;
    if (type & PERF_SAMPLE_READ)
        sample->counters = take_counters(body, attr->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = cursor_take_items(body, cursor_u64(body), WORD);
    const struct cursor raw = cursor_take(body, type & PERF_SAMPLE_RAW ? cursor_u32(body) : 0);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        sample->branches = take_branches(body, attr->branch_sample_type);
    take_user_state(body, sample);
    recognise_off_cpu(raw, sample);
    sample->is_switch = is_of_sched_switch(raw, attr);
    /* Weights, data sources and all later fields follow. None bears on a profile. */
    return !body->overran;
}
