/* In the binary that was profiled, every address is that of an instruction, and every caller's follows a
 * call. In another build few are. */
#include <capstone.h>
#include <elf.h>

#include "fit.h"

/* These bound the work, whatever the size of the profile. */
enum { MAX_WITNESSES = 512, MAX_FUNCTION_SIZE = 32 << 10, MAX_DECODED = 256 << 10 };
enum { X86_CALL = 0xe8, X86_GROUP_5 = 0xff, X86_EVEX = 0x62, X86_LOCK = 0xf0, X86_LONGEST_CALL = 7 };

enum answer { UNKNOWN, YES, NO };

struct court {
    struct binary *binary;
    const struct binary_facts *facts;
    csh capstone;
    cs_insn *instruction; /* NULL unless instructions are decoded */
    size_t decoded;
    struct binary_symbol function; /* the latest that was decoded */
    bool *starts;                  /* by its bytes; NULL if it could not be decoded to its end */
};

struct witness {
    uint64_t address, callee; /* the file's; `callee` is 0 unless it is in the same mapping */
    uint8_t roles;
};

static bool is_in_code(const struct binary_facts *facts, uint64_t address)
{
    for (size_t i = 0; i < facts->segment_count; i++)
        if (facts->segments[i].is_executable &&
            address - facts->segments[i].address <= facts->segments[i].memory_size)
            return true;
    return false;
}

static uint32_t little_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Returns the length of the `call *operand` at `code`, of which `size` bytes may be read; or 0. */
static size_t indirect_call_length(const uint8_t *code, size_t size)
{
    const unsigned mode = code[1] >> 6, operation = code[1] >> 3 & 7, base = code[1] & 7;
    const bool has_index = mode != 3 && base == 4;
    if (code[0] != X86_GROUP_5 || operation != 2 || (has_index && size < 3))
        return 0;
    const bool has_no_base = mode == 0 && (has_index ? code[2] & 7U : base) == 5;
    return 2U + has_index + (mode == 1 ? 1U : mode == 2 || has_no_base ? 4U : 0U);
}

static bool follows_x86_call(const struct court *court, uint64_t address)
{
    const uint8_t *code = binary_code_at(court->binary, address - 5, 5);
    if (code && code[0] == X86_CALL &&
        is_in_code(court->facts, address + (uint64_t)(int64_t)(int32_t)little_word(code + 1)))
        return true;
    for (size_t size = 2; size <= X86_LONGEST_CALL; size++) {
        code = binary_code_at(court->binary, address - size, size);
        if (code && indirect_call_length(code, size) == size)
            return true;
    }
    return false;
}

static bool follows_call(const struct court *court, uint64_t address)
{
    if (court->facts->machine == EM_X86_64)
        return follows_x86_call(court, address);
    const uint8_t *code = binary_code_at(court->binary, (address - 1) & ~UINT64_C(3), 4);
    const uint32_t word = code ? little_word(code) : 0;
    return (word & 0xfc000000) == 0x94000000     /* bl */
           || (word & 0xfefff000) == 0xd63f0000; /* blr, with or without pointer authentication */
}

/* Whether the code is that to which signal handlers return: mov $15, %rax; syscall. */
static bool ends_signal(const struct court *court, uint64_t address)
{
    static const uint8_t sigreturn[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
    const uint8_t *code = binary_code_at(court->binary, address, sizeof sigreturn);
    return code && memcmp(code, sigreturn, sizeof sigreturn) == 0;
}

static bool starts_function(const struct court *court, uint64_t address)
{
    struct binary_symbol symbol;
    return binary_symbol_at(court->binary, address, &symbol) && symbol.start == address;
}

static void decode_function(struct court *court, struct binary_symbol function)
{
    free(court->starts);
    court->starts = NULL;
    court->function = function;
    size_t left =
        function.size <= MAX_FUNCTION_SIZE && court->decoded < MAX_DECODED ? (size_t)function.size : 0;
    const uint8_t *code = left ? binary_code_at(court->binary, function.start, left) : NULL;
    if (!code)
        return;
    court->decoded += left;
    court->starts = memory_zeroed(left + 1, sizeof *court->starts);
    /* Capstone cannot be relied on for the lengths of AVX-512 instructions. */
    for (uint64_t at = 0; left && *code != X86_EVEX;) {
        court->starts[at] = true;
        court->starts[at + 1] = *code == X86_LOCK; /* code jumps over this prefix while it has one thread */
        if (!cs_disasm_iter(court->capstone, &code, &left, &at, court->instruction))
            break;
    }
    if (left) {
        free(court->starts);
        court->starts = NULL;
    }
}

static enum answer starts_instruction(struct court *court, uint64_t address)
{
    struct binary_symbol function;
    if (court->facts->machine == EM_AARCH64)
        return address % 4 == 1 || address % 4 == 2 ? NO : UNKNOWN;
    if (!court->instruction || !binary_symbol_at(court->binary, address, &function))
        return UNKNOWN;
    if (function.start != court->function.start || function.size != court->function.size)
        decode_function(court, function);
    if (!court->starts || address - function.start >= function.size)
        return UNKNOWN;
    return court->starts[address - function.start] ? YES : NO;
}

/* `shift` is what the profiler is supposed to have taken off the address. */
static void hear(struct court *court, const struct witness *witness, uint64_t shift,
                 struct testimony *testimony)
{
    const uint64_t address = witness->address + shift;
    const bool is_caller = witness->roles & ROLE_CALLER, is_rooted = witness->roles & ROLE_ROOTED;
    /* Go makes up callers for inlined calls, and its scheduler for the goroutines that it interrupts. */
    const bool is_go = *court->facts->go_build_id;
    if (follows_call(court, address) || (!is_caller && follows_call(court, witness->address + 1))) {
        testimony->after_call += is_caller;
        testimony->aligned += !is_caller;
        return;
    }
    if (is_caller && (ends_signal(court, address) || starts_function(court, address)))
        return;
    if (witness->callee && !ends_signal(court, witness->callee + shift)) {
        testimony->after_other++;
        testimony->rooted_after_other += is_rooted && !is_go;
    }
    enum answer answer = starts_instruction(court, address);
    if (answer == NO && (is_go || (is_caller && witness->roles & ROLE_LEAF)))
        answer = starts_instruction(court, witness->address + !shift);
    testimony->aligned += answer == YES && !is_caller;
    testimony->misaligned += answer == NO && (!is_caller || is_rooted);
}

static int64_t merit(const struct testimony *testimony)
{
    return (int64_t)testimony->after_call + testimony->aligned - testimony->misaligned -
           testimony->after_other;
}

static void add_better(struct testimony *sum, const struct testimony *both)
{
    const struct testimony *better = &both[merit(&both[1]) > merit(&both[0])];
    sum->aligned += better->aligned;
    sum->misaligned += better->misaligned;
    sum->after_call += better->after_call;
    sum->after_other += better->after_other;
    sum->rooted_after_other += better->rooted_after_other;
}

/* Profilers differ in whether they move an address back into the instruction before. Both are tried. */
static void hear_all(struct court *court, const struct witness *witnesses, size_t count,
                     struct testimony *sum)
{
    const uint64_t step = court->facts->machine == EM_AARCH64 ? 4 : 1;
    struct testimony leaves[2] = {{0}}, callers[2] = {{0}};
    if (court->facts->machine == EM_X86_64 && !binary_is_kernel(court->binary) && /* which patches itself */
        cs_open(CS_ARCH_X86, CS_MODE_64, &court->capstone) == CS_ERR_OK)
        court->instruction = cs_malloc(court->capstone);
    for (size_t i = 0; i < count; i++)
        for (size_t moved = 0; moved < 2; moved++)
            hear(court, &witnesses[i], moved * step,
                 &(witnesses[i].roles & ROLE_CALLER ? callers : leaves)[moved]);
    add_better(sum, leaves);
    add_better(sum, callers);
    if (court->instruction)
        cs_free(court->instruction, 1);
    if (court->capstone)
        cs_close(&court->capstone);
    free(court->starts);
}

static int by_address(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const struct witness *)a)->address, ((const struct witness *)b)->address);
}

struct testimony testimony_take(struct survey *survey, const struct profile *profile, uint32_t mapping,
                                struct binary *binary, uint64_t bias)
{
    survey_stacks(survey, profile);
    const index_vec *locations = &survey->locations.items[mapping];
    const struct binary_facts *facts = binary_facts(binary);
    struct testimony testimony = {0};
    VEC(struct witness) witnesses = {0};
    for (size_t i = 0; i < locations->count; i += locations->count / MAX_WITNESSES + 1) {
        const struct sighting *sighting = &survey->sightings.items[locations->items[i]];
        const uint32_t callee = sighting->inner_callee;
        struct witness witness = {profile->locations.items[locations->items[i]].address - bias,
                                  callee == NONE ? 0 : profile->locations.items[callee].address - bias,
                                  sighting->roles};
        witness.callee = is_in_code(facts, witness.callee) ? witness.callee : 0;
        if (is_in_code(facts, witness.address))
            vec_push(&witnesses, witness);
        else if (witness.roles != ROLE_CALLER)
            testimony.outside++;
    }
    testimony.addresses = (uint32_t)witnesses.count + testimony.outside;
    vec_sort(&witnesses, by_address, NULL);
    if (facts->has_code && (facts->machine == EM_X86_64 || facts->machine == EM_AARCH64))
        hear_all(&(struct court){binary, facts}, witnesses.items, witnesses.count, &testimony);
    vec_free(&witnesses);
    return testimony;
}
