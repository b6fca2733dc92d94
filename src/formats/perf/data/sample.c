#include "sample.h"

enum { WORD = sizeof(uint64_t), BRANCH_SIZE = 3 * WORD };

/* Newer than some systems' headers. */
enum { FORMAT_LOST = 1 << 4, BRANCH_HAS_INDEX = 1 << 17, BRANCH_HAS_COUNTERS = 1 << 19 };

static size_t count_times(uint64_t format)
{
    return (size_t)__builtin_popcountll(format &
                                        (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

/* A group has its times once, before the counters. A lone counter has them after its value. */
static struct perf_fields take_counters(struct perf_fields *body, uint64_t format)
{
    const size_t words = 1 + (size_t)__builtin_popcountll(format & (PERF_FORMAT_ID | FORMAT_LOST));
    if (!(format & PERF_FORMAT_GROUP))
        return perf_take(body, words + count_times(format), WORD);
    const uint64_t count = perf_u64(body);
    perf_take(body, count_times(format), WORD);
    return perf_take(body, count, words * WORD);
}

bool perf_sample_next_counter(struct perf_sample_record *sample, uint64_t *id, uint64_t *value)
{
    const uint64_t format = sample->attr->read_format;
    if (!sample->counters.left)
        return false;
    *value = perf_u64(&sample->counters);
    if (!(format & PERF_FORMAT_GROUP))
        perf_take(&sample->counters, count_times(format), WORD);
    *id = perf_u64_if(&sample->counters, format & PERF_FORMAT_ID);
    perf_u64_if(&sample->counters, format & FORMAT_LOST);
    return true;
}

static struct perf_fields take_branches(struct perf_fields *body, uint64_t type)
{
    const uint64_t count = perf_u64(body);
    perf_u64_if(body, type & BRANCH_HAS_INDEX);
    const struct perf_fields branches = perf_take(body, count, BRANCH_SIZE);
    if (type & BRANCH_HAS_COUNTERS)
        perf_take(body, count, WORD);
    return branches;
}

static void take_user_state(struct perf_fields *body, struct perf_sample_record *sample)
{
    const struct perf_event_attr *attr = sample->attr;
    sample->user_abi = perf_u64_if(body, attr->sample_type & PERF_SAMPLE_REGS_USER);
    if (sample->user_abi)
        sample->user_registers =
            perf_take(body, (uint64_t)__builtin_popcountll(attr->sample_regs_user), WORD);
    sample->user_stack_room = perf_u64_if(body, attr->sample_type & PERF_SAMPLE_STACK_USER);
    if (!sample->user_stack_room)
        return;
    struct perf_fields room = perf_take(body, sample->user_stack_room, 1);
    sample->user_stack = perf_take(&room, perf_u64(body), 1);
    body->overran |= room.overran;
}

bool perf_sample_parse(const struct perf_event_attr *attr, struct perf_record record,
                       struct perf_sample_record *sample)
{
    const uint64_t type = attr->sample_type;
    struct perf_fields *body = &record.body;
    *sample = (struct perf_sample_record){.attr = attr,
                                          .mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK,
                                          .pid = NONE,
                                          .tid = NONE,
                                          .cpu = NONE};
    perf_u64_if(body, type & PERF_SAMPLE_IDENTIFIER);
    sample->ip = perf_u64_if(body, type & PERF_SAMPLE_IP);
    if (type & PERF_SAMPLE_TID) {
        sample->pid = perf_u32(body);
        sample->tid = perf_u32(body);
    }
    sample->time = perf_u64_if(body, type & PERF_SAMPLE_TIME);
    perf_u64_if(body, type & PERF_SAMPLE_ADDR);
    perf_u64_if(body, type & PERF_SAMPLE_ID);
    perf_u64_if(body, type & PERF_SAMPLE_STREAM_ID);
    if (type & PERF_SAMPLE_CPU) {
        sample->cpu = perf_u32(body);
        perf_u32(body);
    }
    const uint64_t fixed_period = attr->freq ? 1 : attr->sample_period;
    sample->period = type & PERF_SAMPLE_PERIOD ? perf_u64(body) : fixed_period;
    if (type & PERF_SAMPLE_READ)
        sample->counters = take_counters(body, attr->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = perf_take(body, perf_u64(body), WORD);
    if (type & PERF_SAMPLE_RAW)
        perf_take(body, perf_u32(body), 1);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        sample->branches = take_branches(body, attr->branch_sample_type);
    take_user_state(body, sample);
    /* Weights, data sources and all later fields follow. None bears on a profile. */
    return !body->overran;
}
