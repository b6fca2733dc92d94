#include "made_up.h"

#include <string.h>
#include <sys/mman.h>

enum { WORD = 8, MISC_HAS_BUILD_ID = 1 << 14, BUILD_ID_SIZE = 20 };

static void add(byte_vec *out, const void *bytes, size_t size)
{
    const size_t padded = (size + WORD - 1) / WORD * WORD;
    memset(vec_reserve(out, padded) + out->count, 0, padded);
    memcpy(out->items + out->count, bytes, size);
    out->count += padded;
}

static void add_word(byte_vec *out, uint64_t word)
{
    add(out, &word, sizeof word);
}

static void add_pair(byte_vec *out, uint32_t first, uint32_t second)
{
    add(out, (const uint32_t[]){first, second}, WORD);
}

static size_t begin(byte_vec *out)
{
    add_word(out, 0);
    return out->count - WORD;
}

static void end(byte_vec *out, size_t start, uint32_t type, uint16_t misc)
{
    const struct perf_event_header header = {type, misc, (uint16_t)(out->count - start)};
    memcpy(out->items + start, &header, sizeof header);
}

/* Every record but a sample ends in its thread, its time and its counter's id. */
static void add_stamp(byte_vec *out, uint32_t pid, uint32_t tid, uint64_t time)
{
    add_pair(out, pid, tid);
    add_word(out, time);
    add_word(out, 0);
}

void made_up_map(byte_vec *out, const struct made_up_map *map)
{
    const size_t start = begin(out), digits = strlen(map->build_id);
    uint8_t identity[4 + BUILD_ID_SIZE] = {digits / 2 <= BUILD_ID_SIZE ? (uint8_t)(digits / 2) : 0};
    for (size_t i = 0; i < identity[0]; i++)
        identity[4 + i] =
            (uint8_t)strtoul((const char[]){map->build_id[2 * i], map->build_id[2 * i + 1], 0}, NULL, 16);
    add_pair(out, map->pid, map->pid);
    add_word(out, map->start);
    add_word(out, map->limit - map->start);
    add_word(out, map->offset);
    add(out, identity, sizeof identity);
    add_pair(out, PROT_READ | PROT_EXEC, MAP_PRIVATE);
    add(out, map->file, strlen(map->file) + 1);
    add_stamp(out, map->pid, map->pid, 0);
    end(out, start, PERF_RECORD_MMAP2,
        (map->pid == NONE ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER) |
            (identity[0] ? MISC_HAS_BUILD_ID : 0));
}

void made_up_name(byte_vec *out, uint32_t pid, uint32_t tid, const char *name)
{
    const size_t start = begin(out);
    add_pair(out, pid, tid);
    add(out, name, strlen(name) + 1);
    add_stamp(out, pid, tid, 0);
    end(out, start, PERF_RECORD_COMM, 0);
}

struct perf_event_attr made_up_stack_event(const struct counters *counters)
{
    struct perf_event_attr attr = counters->attrs[EVENT_CLOCK];
    attr.config = PERF_COUNT_SW_DUMMY;
    return attr;
}

void made_up_stack(byte_vec *out, const struct counters *counters, const struct sleeper *sleeper)
{
    const uint64_t registers = counters->attrs[EVENT_CLOCK].sample_regs_user;
    if (!sleeper->stack_size || !registers)
        return;
    const size_t start = begin(out);
    add_word(out, MADE_UP_STACK_ID);
    add_word(out, sleeper->pc);
    add_pair(out, sleeper->pid, sleeper->tid);
    add_word(out, sleeper->time - 1);
    const uint64_t chain[] = {2, PERF_CONTEXT_USER, sleeper->pc};
    add(out, chain, sizeof chain);
    add_word(out, PERF_SAMPLE_REGS_ABI_64);
    for (int i = 0; i < __builtin_popcountll(registers); i++)
        add_word(out, i == SP_AT ? sleeper->sp : i == PC_AT ? sleeper->pc : 0);
    add_word(out, sleeper->stack_size);
    add(out, sleeper->stack, sleeper->stack_size);
    add_word(out, sleeper->stack_size);
    end(out, start, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
}

void made_up_sleep(byte_vec *out, const struct sleeper *sleeper)
{
    const size_t start = begin(out);
    add_stamp(out, sleeper->pid, sleeper->tid, sleeper->time);
    end(out, start, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT);
}

void made_up_end(byte_vec *out, uint64_t time)
{
    const size_t start = begin(out);
    add_stamp(out, 0, 0, time);
    end(out, start, PERF_RECORD_SWITCH, 0);
}

void made_up_losses(byte_vec *out, uint64_t count)
{
    const size_t start = begin(out);
    add_word(out, count);
    add_stamp(out, 0, 0, 0);
    end(out, start, PERF_RECORD_LOST_SAMPLES, 0);
}
