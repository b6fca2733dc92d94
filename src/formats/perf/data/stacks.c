#include "stacks.h"

#include "ptui/profile/breaks.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/truncation.h"

enum { DEFAULT_MAX_STACK = 127, FEWEST_BRANCHES = 8, OFF_CPU_MAX_STACK = 32 };

static const uint64_t context_user_deferred = (uint64_t)-640;

static const char *const remedies[PERF_CUT_COUNT] = {
    [PERF_CUT_NO_FRAME_POINTER] = BROKEN_STACKS_REMEDY ": record with perf record --call-graph dwarf, "
                                                       "or build it with -fno-omit-frame-pointer.",
    [PERF_CUT_KERNEL_LIMIT] = "They reached the kernel's limit on depth: raise it with sysctl "
                              "kernel.perf_event_max_stack=1024, then record again.",
    [PERF_CUT_OWN_LIMIT] = "They reached the limit on depth: raise it with perf record --call-graph fp,1024, "
                           "after sysctl kernel.perf_event_max_stack=1024.",
    [PERF_CUT_BRANCH_LIMIT] =
        "The processor's branch record (LBR) holds no more calls: record with perf record "
        "--call-graph dwarf.",
    [PERF_CUT_OFF_CPU_LIMIT] =
        "perf keeps 32 frames of a sleeping thread's stack, and has no option for more.",
    [PERF_CUT_SHORT_COPY] = "Most are deeper than the part of the stack that perf copied. To keep more, "
                            "record with --call-graph dwarf,65528.",
    [PERF_CUT_LONGEST_COPY] =
        "Most are deeper than the 64 KiB of stack that perf can copy. To keep more, build with "
        "-fno-omit-frame-pointer (Go needs no flag) and record with perf record -g.",
    [PERF_CUT_OTHER_STACK] = "Most go on in memory that perf did not copy, as when Go's runtime, cgo or a "
                             "signal handler moves to a stack of its own. To follow them, build with "
                             "-fno-omit-frame-pointer (Go needs no flag) and record with perf record -g.",
    [PERF_CUT_NO_BINARY] = "Most end in code whose binary is missing or is another build, or that was made "
                           "at run time. Put the binaries that were recorded in --binary_path.",
    [PERF_CUT_NO_RULE] = "Most end in code whose binary does not say how to find its callers. Build it with "
                         "-fasynchronous-unwind-tables or -g, or install its debug package.",
    [PERF_CUT_OTHER_MACHINE] = "ptui unwinds --call-graph dwarf only for 64-bit programs on x86-64 and "
                               "AArch64. Open the output of perf script instead.",
};

/* What a call chain held. */
struct chain {
    size_t depth;
    size_t user_depth; /* up to the last address that is in code */
    size_t strays;     /* the user addresses after that */
    bool ends_in_null; /* a register that holds no frame pointer can lead to itself, and so to the limit */
};

/* Returns whether code is mapped there. */
static bool push(struct perf_stacks *stacks, const struct perf_space *space, uint64_t address)
{
    const uint32_t compiled = perf_jit_location(stacks->jit, address);
    if (compiled != NONE) {
        vec_push(&stacks->stack, compiled);
        return true;
    }
    const struct perf_map *map = perf_space_find(space, address);
    const uint32_t mapping = map ? perf_mapping_of(stacks->processes, map) : NONE;
    const uint32_t location =
        builder_address(stacks->builder, mapping, address + (map ? map->shift : 0), PROVISIONAL_NONE);
    vec_push(&stacks->stack, location);
    return map != NULL;
}

/* Each mark has its own, so that it can be taken back alone. */
static uint32_t add_mark_location(struct builder *builder)
{
    const uint32_t name = profile_intern(builder->profile, TRUNCATED_NAME);
    builder_push_frame(builder,
                       (struct frame){.function = builder_function(builder, (struct function){name, name})});
    return builder_end_distinct_location(builder, (struct location){.mapping = NONE});
}

static void mark_cut(struct perf_stacks *stacks, enum perf_cut cause, size_t limit)
{
    size_t i = 0;
    while (i < stacks->marks.count &&
           (stacks->marks.items[i].cause != cause || stacks->marks.items[i].limit != limit))
        i++;
    if (i == stacks->marks.count)
        vec_push(&stacks->marks, (struct perf_mark){cause, limit, add_mark_location(stacks->builder), 0});
    stacks->marks.items[i].samples++;
    vec_push(&stacks->stack, stacks->marks.items[i].location);
}

/* A recording does not say what the kernel's or the processor's limit was. It is taken to be the greatest
 * depth, if that is a number that a limit would have. */
static bool mark_if_at_limit(struct perf_stacks *stacks, enum perf_cut cause, size_t depth, bool is_round)
{
    if (depth < stacks->deepest[cause])
        return false;
    stacks->deepest[cause] = depth;
    if (is_round)
        mark_cut(stacks, cause, depth);
    return is_round;
}

static bool is_power_of_two(size_t number)
{
    return !(number & (number - 1));
}

static unsigned mode_of_context(uint64_t context)
{
    switch (context) {
    case PERF_CONTEXT_KERNEL:
        return PERF_RECORD_MISC_KERNEL;
    case PERF_CONTEXT_USER:
        return PERF_RECORD_MISC_USER;
    case PERF_CONTEXT_GUEST_KERNEL:
        return PERF_RECORD_MISC_GUEST_KERNEL;
    case PERF_CONTEXT_GUEST_USER:
        return PERF_RECORD_MISC_GUEST_USER;
    case PERF_CONTEXT_HV:
        return PERF_RECORD_MISC_HYPERVISOR;
    default:
        return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
    }
}

/* On AArch64 a function that calls no other saves no frame record, so the chain skips its caller.
 * `rest` is the chain after `pc`. */
static void push_linked_caller(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                               uint64_t pc, struct cursor rest)
{
    const uint64_t link = perf_unwind_link(stacks->unwind, sample, pc);
    if (link && link != cursor_u64(&rest))
        push(stacks, perf_space_of(stacks->processes, PERF_RECORD_MISC_USER, sample->pid), link - 1);
}

/* The leaf is the sample's own address, which a precise event knows better than its chain does. */
static bool push_chain(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                       struct chain *chain)
{
    unsigned mode = sample->mode;
    const struct perf_space *space = perf_space_of(stacks->processes, mode, sample->pid);
    const bool has_ip = sample->attr->sample_type & PERF_SAMPLE_IP && (sample->ip || !sample->is_off_cpu);
    if (has_ip && push(stacks, space, sample->ip) && mode == PERF_RECORD_MISC_USER)
        chain->user_depth = 1;
    bool is_caller = false;
    for (struct cursor entries = sample->chain; entries.left;) {
        const uint64_t entry = cursor_u64(&entries);
        if (entry == context_user_deferred)
            return false;
        if (entry >= PERF_CONTEXT_MAX) {
            mode = mode_of_context(entry);
            space = perf_space_of(stacks->processes, mode, sample->pid);
            is_caller = false;
            continue;
        }
        const bool repeats_leaf = !chain->depth++ && has_ip && mode == sample->mode;
        /* A return address is past its call, and may be in the next line or function. */
        const uint64_t address = entry - is_caller;
        const bool is_new = entry && !repeats_leaf, is_code = is_new && push(stacks, space, address);
        if (!is_caller && mode == PERF_RECORD_MISC_USER && sample->user_registers.left)
            push_linked_caller(stacks, sample, entry, entries);
        is_caller = true;
        chain->ends_in_null = !entry;
        if (!is_new)
            continue;
        if (mode == PERF_RECORD_MISC_USER && is_code) {
            chain->user_depth += chain->strays + 1;
            chain->strays = 0;
        } else {
            chain->strays = mode == PERF_RECORD_MISC_USER && chain->user_depth ? chain->strays + 1 : 0;
        }
    }
    return true;
}

/* Each entry of an LBR call stack is a call that has not returned, and starts at the call instruction. */
static void push_branches(struct perf_stacks *stacks, const struct perf_sample_record *sample)
{
    const struct perf_space *space = perf_space_of(stacks->processes, PERF_RECORD_MISC_USER, sample->pid);
    size_t depth = 0;
    for (struct cursor branches = sample->branches; branches.left; depth++) {
        push(stacks, space, cursor_u64(&branches));
        cursor_take_items(&branches, 2, sizeof(uint64_t));
    }
    mark_if_at_limit(stacks, PERF_CUT_BRANCH_LIMIT, depth,
                     depth >= FEWEST_BRANCHES && is_power_of_two(depth));
}

/* Most C libraries have no frame pointers, so even a whole chain ends in whatever the register held above
 * main. Only one with no caller at all has plainly ended early. */
static void judge_chain(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                        struct chain chain)
{
    const struct perf_event_attr *attr = sample->attr;
    stacks->stack.count -= chain.strays;
    const size_t depth = chain.strays || chain.ends_in_null ? 0 : chain.depth;
    const bool is_round = depth >= DEFAULT_MAX_STACK &&
                          (is_power_of_two(depth) || is_power_of_two(depth + 1) || depth % 250 == 0);
    if (!attr->sample_max_stack && mark_if_at_limit(stacks, PERF_CUT_KERNEL_LIMIT, depth, is_round))
        return;
    if (sample->is_off_cpu && depth == OFF_CPU_MAX_STACK)
        mark_cut(stacks, PERF_CUT_OFF_CPU_LIMIT, 0);
    else if (attr->sample_max_stack && depth >= attr->sample_max_stack)
        mark_cut(stacks, PERF_CUT_OWN_LIMIT, 0);
    else if (chain.user_depth == 1 && !attr->exclude_callchain_user)
        mark_cut(stacks, PERF_CUT_NO_FRAME_POINTER, 0);
}

/* The chain has given the kernel's part, or else the leaf. */
static void push_unwound(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                         struct cursor user_chain)
{
    const struct perf_space *space = perf_space_of(stacks->processes, PERF_RECORD_MISC_USER, sample->pid);
    const struct perf_unwound unwound = perf_unwind_sample(stacks->unwind, sample, user_chain);
    const bool has_leaf = sample->mode == PERF_RECORD_MISC_USER && stacks->stack.count;
    for (size_t i = has_leaf; i < unwound.count; i++)
        push(stacks, space, unwound.addresses[i]);
    if (unwound.cut != PERF_CUT_COUNT)
        mark_cut(stacks, unwound.cut, 0);
}

static void trace_both_ways(struct perf_stacks *stacks, const struct perf_sample_record *sample)
{
    struct perf_sample_record in_kernel = *sample;
    struct cursor user_chain = sample->chain;
    in_kernel.chain.left = 0;
    while (user_chain.left && cursor_u64(&user_chain) != PERF_CONTEXT_USER)
        in_kernel.chain.left += sizeof(uint64_t);
    (void)push_chain(stacks, &in_kernel, &(struct chain){0});
    push_unwound(stacks, sample, user_chain);
}

bool perf_stacks_trace(struct perf_stacks *stacks, const struct perf_sample_record *sample,
                       struct error *error)
{
    const struct perf_event_attr *attr = sample->attr;
    struct chain chain = {0};
    stacks->stack.count = 0;
    const bool is_host = sample->mode == PERF_RECORD_MISC_USER || sample->mode == PERF_RECORD_MISC_KERNEL;
    perf_jit_turn_to(stacks->jit, is_host ? sample->pid : NONE, sample->time);
    if (stacks->processes->header->is_live && sample->user_abi == PERF_SAMPLE_REGS_ABI_64) {
        trace_both_ways(stacks, sample);
        return true;
    }
    if (!push_chain(stacks, sample, &chain))
        return error_set(error, "is a perf recording with deferred call chains, which ptui cannot read: "
                                "record with --call-graph fp, without defer");
    if (perf_unwind_applies(sample)) {
        push_unwound(stacks, sample, (struct cursor){0});
    } else if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK && sample->branches.left) {
        stacks->stack.count -= chain.strays + (chain.user_depth ? chain.user_depth - 1 : 0);
        push_branches(stacks, sample);
    } else if (chain.depth) {
        judge_chain(stacks, sample, chain);
    }
    return true;
}

static size_t remove_mark(void *context, uint32_t sample, uint32_t *stack, size_t depth)
{
    (void)sample;
    const struct perf_mark *mark = context;
    size_t kept = 0;
    for (size_t at = 0; at < depth; at++)
        if (stack[at] != mark->location)
            stack[kept++] = stack[at];
    return kept;
}

/* Takes back the callers that were found with a binary which has since proved to be another build. */
static void cut_at_refuted(struct perf_stacks *stacks, const bool *is_refuted)
{
    struct profile *profile = stacks->processes->profile;
    stacks->stack.count = 0;
    for (uint32_t sample = 0, start = 0; sample < profile_sample_count(profile); sample++) {
        const uint32_t end = profile->stack_starts.items[sample + 1];
        for (uint32_t at = start; at < end; at++) {
            const uint32_t mapping = profile->locations.items[profile->stacks.items[at]].mapping;
            vec_push(&stacks->stack, profile->stacks.items[at]);
            if (mapping != NONE && is_refuted[mapping]) {
                mark_cut(stacks, PERF_CUT_NO_BINARY, 0);
                break;
            }
        }
        profile->stack_starts.items[sample + 1] = (uint32_t)stacks->stack.count;
        start = end;
    }
    SWAP(index_vec, profile->stacks, stacks->stack);
}

void perf_stacks_finish(struct perf_stacks *stacks)
{
    struct profile *profile = stacks->processes->profile;
    bool *is_refuted = stacks->processes->header->is_live ? NULL : perf_unwind_find_refuted(stacks->unwind);
    if (is_refuted)
        cut_at_refuted(stacks, is_refuted);
    free(is_refuted);
    perf_jit_finish(stacks->jit);
    uint64_t most = 0;
    for (size_t i = 0; i < stacks->marks.count; i++) {
        const struct perf_mark *mark = &stacks->marks.items[i];
        if (mark->limit && mark->limit < stacks->deepest[mark->cause]) {
            profile_edit_stacks(profile, remove_mark, &stacks->marks.items[i]);
        } else if (mark->samples > most) {
            most = mark->samples;
            profile->truncation.remedy = remedies[mark->cause];
        }
    }
}

void perf_stacks_free(struct perf_stacks *stacks)
{
    vec_free(&stacks->stack);
    vec_free(&stacks->marks);
    perf_unwind_free(stacks->unwind);
    perf_jit_free(stacks->jit);
}
