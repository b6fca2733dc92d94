#include "unwind.h"

#include <elf.h>

#include "ptui/base/text.h"
#include "ptui/symbols/unwind/unwind.h"

/* A record holds at most 64 KiB, so perf copies a little less than it was asked to. */
enum { NEARLY_LONGEST_COPY = 60000 };

static const enum perf_cut cuts[UNWIND_END_COUNT] = {
    [UNWIND_WHOLE] = PERF_CUT_COUNT,
    [UNWIND_STACK_RAN_OUT] = PERF_CUT_SHORT_COPY,
    [UNWIND_OTHER_STACK] = PERF_CUT_OTHER_STACK,
    [UNWIND_NO_BINARY] = PERF_CUT_NO_BINARY,
    [UNWIND_NO_RULE] = PERF_CUT_NO_RULE,
};

struct mapping_code {
    const struct mapped_binary *found; /* NULL until it has been sought */
    bool is_unproven;
    bool was_walked; /* its rules gave callers that nothing else bears out */
};

struct perf_unwind {
    struct perf_processes *processes;
    struct symbolize_options options;
    const struct task *task;
    struct binaries *binaries;
    struct unwinder *unwinder;
    VEC(struct mapping_code) by_mapping;
    const struct perf_space *space;  /* of the current sample */
    const struct perf_map *last_map; /* where its latest frame was, which is where the next most often is */
    struct unwind_code last_code;
    bool is_walking;
    address_vec addresses;
};

bool perf_unwind_applies(const struct perf_sample_record *sample)
{
    const struct perf_event_attr *attr = sample->attr;
    return (attr->sample_type & PERF_SAMPLE_STACK_USER) && sample->user_registers.left &&
           (attr->exclude_callchain_user || !(attr->sample_type & PERF_SAMPLE_CALLCHAIN)) &&
           (sample->mode == PERF_RECORD_MISC_USER || sample->mode == PERF_RECORD_MISC_KERNEL);
}

static struct binaries *start_search(const struct perf_unwind *unwind)
{
    struct binaries *binaries = binaries_create(&unwind->options);
    binaries_watch(binaries, unwind->task);
    return binaries;
}

struct perf_unwind *perf_unwind_create(struct perf_processes *processes,
                                       const struct symbolize_options *options, const struct task *task)
{
    struct perf_unwind *unwind = memory_zeroed(1, sizeof *unwind);
    *unwind = (struct perf_unwind){processes, *options, task};
    unwind->options.force = false;
    unwind->options.symbols_only = false; /* a debug file may hold the rules */
    unwind->binaries = start_search(unwind);
    unwind->unwinder = unwinder_create();
    return unwind;
}

static struct binary *binary_to_trust(const struct mapped_binary *found)
{
    return found->state == NAMING_SOUND ? found->binary : NULL;
}

static bool find_code(void *context, uint64_t address, struct unwind_code *code)
{
    struct perf_unwind *unwind = context;
    const struct perf_map *map = unwind->last_map;
    if (map && address >= map->start && address < map->limit) {
        *code = unwind->last_code;
        return true;
    }
    map = unwind->last_map = perf_space_find(unwind->space, address);
    if (!map)
        return false;
    const uint32_t mapping = perf_mapping_of(unwind->processes, map);
    while (unwind->by_mapping.count <= mapping)
        vec_push(&unwind->by_mapping, (struct mapping_code){0});
    struct mapping_code *known = &unwind->by_mapping.items[mapping];
    if (!known->found) {
        const struct profile *profile = unwind->processes->profile;
        known->found = binaries_for_mapping(unwind->binaries, profile, mapping);
        known->is_unproven = !profile->mappings.items[mapping].build_id ||
                             (known->found->binary && !*binary_facts(known->found->binary)->build_id);
    }
    known->was_walked |= unwind->is_walking;
    *code = unwind->last_code = (struct unwind_code){binary_to_trust(known->found),
                                                     known->found->bias - map->shift, known->is_unproven};
    return true;
}

/* A recording that was cut short does not name its machine, but the set of registers that perf takes does. */
static uint16_t machine_of(const struct perf_header *header, const struct perf_sample_record *sample)
{
    const uint64_t x86_set = 0xff0fff, arm_set = 0x1ffffffff, arm_vector_size = UINT64_C(1) << 46;
    const uint64_t set = sample->attr->sample_regs_user, arm_link = UINT64_C(1) << UNWIND_ARM_LINK;
    const char *name = buffer_text(&header->architecture);
    if (sample->user_abi != PERF_SAMPLE_REGS_ABI_64)
        return EM_NONE;
    if (*name ? text_equal(name, "x86_64") : set == x86_set)
        return EM_X86_64;
    if (*name ? text_is_one_of(name, "aarch64 arm64")
              : (set & ~arm_vector_size) == arm_set || set == arm_link)
        return EM_AARCH64;
    return EM_NONE;
}

/* perf's numbers are those of asm/perf_regs.h. Returns whether the pc is among them. */
static bool read_registers(const struct perf_sample_record *sample, struct unwind_thread *thread)
{
    enum { PC = UNWIND_REGISTER_COUNT, NO = UINT8_MAX };
    static const uint8_t of_x86[] = {0,  3,  2,  1,  4, 5, 6,  7,  PC, NO, NO, NO,
                                     NO, NO, NO, NO, 8, 9, 10, 11, 12, 13, 14, 15};
    struct cursor words = sample->user_registers;
    bool has_pc = false;
    for (uint64_t set = sample->attr->sample_regs_user; set; set &= set - 1) {
        const unsigned own = (unsigned)__builtin_ctzll(set);
        unsigned number = own;
        if (thread->machine == EM_X86_64)
            number = own < COUNT_OF(of_x86) ? of_x86[own] : NO;
        const uint64_t value = cursor_u64(&words);
        if (number == PC) {
            thread->pc = value;
            has_pc = true;
        } else if (number < UNWIND_REGISTER_COUNT) {
            thread->registers[number] = value;
            thread->known |= UINT32_C(1) << number;
        }
    }
    return has_pc;
}

static void turn_to(struct perf_unwind *unwind, const struct perf_sample_record *sample, bool is_walking)
{
    unwind->last_map = NULL;
    unwind->space = perf_space_of(unwind->processes, PERF_RECORD_MISC_USER, sample->pid);
    unwind->is_walking = is_walking;
}

uint64_t perf_unwind_link(struct perf_unwind *unwind, const struct perf_sample_record *sample, uint64_t pc)
{
    if (machine_of(unwind->processes->header, sample) != EM_AARCH64)
        return 0;
    struct unwind_thread thread = {EM_AARCH64};
    (void)read_registers(sample, &thread);
    thread.pc = pc;
    turn_to(unwind, sample, false);
    return unwinder_link(unwind->unwinder, &thread, find_code, unwind);
}

struct perf_unwound perf_unwind_sample(struct perf_unwind *unwind, const struct perf_sample_record *sample,
                                       struct cursor user_chain)
{
    struct unwind_thread thread = {machine_of(unwind->processes->header, sample), .chain = user_chain,
                                   .stack = sample->user_stack.bytes, .stack_size = sample->user_stack.left,
                                   .stack_is_whole = sample->user_stack.left < sample->user_stack_room};
    unwind->addresses.count = 0;
    if (thread.machine == EM_NONE || !read_registers(sample, &thread))
        return (struct perf_unwound){.cut = PERF_CUT_OTHER_MACHINE};
    turn_to(unwind, sample, true);
    const enum unwind_end end =
        unwinder_walk(unwind->unwinder, &thread, find_code, unwind, &unwind->addresses);
    const bool is_longest = end == UNWIND_STACK_RAN_OUT && thread.stack_size >= NEARLY_LONGEST_COPY;
    return (struct perf_unwound){unwind->addresses.items, unwind->addresses.count,
                                 is_longest ? PERF_CUT_LONGEST_COPY : cuts[end]};
}

bool *perf_unwind_find_refuted(const struct perf_unwind *unwind)
{
    struct binaries *binaries = start_search(unwind);
    bool *is_refuted = memory_zeroed(unwind->processes->profile->mappings.count, sizeof *is_refuted);
    bool any = false;
    for (uint32_t mapping = 0; mapping < unwind->by_mapping.count; mapping++) {
        const struct mapping_code *known = &unwind->by_mapping.items[mapping];
        if (!known->is_unproven || !known->was_walked || !binary_to_trust(known->found))
            continue;
        const struct binary *now =
            binaries_for_mapping(binaries, unwind->processes->profile, mapping)->binary;
        const struct binary_facts *used = binary_facts(known->found->binary);
        is_refuted[mapping] = !now || !text_equal(binary_facts(now)->build_id, used->build_id) ||
                              (!*used->build_id && !text_equal(binary_facts(now)->path, used->path));
        any |= is_refuted[mapping];
    }
    binaries_free(binaries);
    if (any)
        return is_refuted;
    free(is_refuted);
    return NULL;
}

void perf_unwind_free(struct perf_unwind *unwind)
{
    if (!unwind)
        return;
    unwinder_free(unwind->unwinder);
    binaries_free(unwind->binaries);
    vec_free(&unwind->by_mapping);
    vec_free(&unwind->addresses);
    free(unwind);
}
