/* In the binary that was profiled, every address is that of an instruction, and every caller's follows a
 * call. In another build few are. */
#include <elf.h>

#include "fit.h"
#include "symbols/disasm/calls.h"
#include "symbols/disasm/decoder.h"

/* These bound the work, whatever the size of the profile. */
enum { MAX_WITNESSES = 512, MAX_FUNCTION_SIZE = 32 << 10, MAX_DECODED = 256 << 10 };
enum { X86_EVEX = 0x62, X86_LOCK = 0xf0 };

enum answer { UNKNOWN, YES, NO };

/* The binary's code, and what has been decoded of it. */
struct court {
    struct binary *binary;
    const struct binary_facts *facts;
    struct decoder *decoder; /* NULL unless instructions are decoded */
    size_t decoded;
    struct binary_symbol function; /* the latest that was decoded */
    bool *starts;                  /* by its bytes; NULL if it could not be decoded to its end */
};

/* A sampled address. */
struct witness {
    uint64_t address, callee; /* the file's; `callee` is 0 unless it is in the same mapping */
    uint8_t roles;
};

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
        const uint32_t size = decoder_read(court->decoder, code, left, at).size;
        if (!size)
            break;
        code += size;
        at += size;
        left -= size;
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
    if (!court->decoder || !binary_symbol_at(court->binary, address, &function))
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
    if (follows_call(court->binary, address) ||
        (!is_caller && follows_call(court->binary, witness->address + 1))) {
        testimony->after_call += is_caller;
        testimony->aligned += !is_caller;
        return;
    }
    if (is_caller && (ends_signal(court->binary, address) || starts_function(court, address)))
        return;
    if (witness->callee && !ends_signal(court->binary, witness->callee + shift)) {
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
    struct error ignored;
    if (court->facts->machine == EM_X86_64 && !binary_is_kernel(court->binary)) /* which patches itself */
        court->decoder = decoder_open(DIALECT_X86_INTEL, &ignored);
    for (size_t i = 0; i < count; i++)
        for (size_t moved = 0; moved < 2; moved++)
            hear(court, &witnesses[i], moved * step,
                 &(witnesses[i].roles & ROLE_CALLER ? callers : leaves)[moved]);
    add_better(sum, leaves);
    add_better(sum, callers);
    decoder_close(court->decoder);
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
        witness.callee = address_is_in_code(facts, witness.callee) ? witness.callee : 0;
        if (address_is_in_code(facts, witness.address))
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
