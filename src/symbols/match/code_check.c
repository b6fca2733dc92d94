/* In the binary that was profiled, every address is that of an instruction, and every caller's follows a
 * call. In another build few are. */
#include "code_check.h"

#include <elf.h>

#include "bias.h"
#include "symbols/disasm/calls.h"
#include "symbols/disasm/decoder.h"

/* These bound the work, whatever the size of the profile. */
enum { MAX_CHECKED = 512, MAX_FUNCTION_SIZE = 32 << 10, MAX_DECODED = 256 << 10 };
enum { X86_EVEX = 0x62, X86_LOCK = 0xf0 };

enum answer { UNKNOWN, YES, NO };

/* The binary's code, and what has been decoded of it. */
struct checker {
    struct binary *binary;
    const struct binary_facts *facts;
    struct decoder *decoder; /* NULL unless instructions are decoded */
    size_t decoded;
    struct binary_symbol function; /* the latest that was decoded */
    bool *starts;                  /* by its bytes; NULL if it could not be decoded to its end */
};

/* A sampled address. */
struct sampled_address {
    uint64_t address, callee; /* the file's; `callee` is 0 unless it is in the same mapping */
    uint8_t seen_as;
};

static bool starts_function(const struct checker *checker, uint64_t address)
{
    struct binary_symbol symbol;
    return binary_symbol_at(checker->binary, address, &symbol) && symbol.start == address;
}

static void decode_function(struct checker *checker, struct binary_symbol function)
{
    free(checker->starts);
    checker->starts = NULL;
    checker->function = function;
    size_t left =
        function.size <= MAX_FUNCTION_SIZE && checker->decoded < MAX_DECODED ? (size_t)function.size : 0;
    const uint8_t *code = left ? binary_code_at(checker->binary, function.start, left) : NULL;
    if (!code)
        return;
    checker->decoded += left;
    checker->starts = memory_zeroed(left + 1, sizeof *checker->starts);
    /* Capstone cannot be relied on for the lengths of AVX-512 instructions. */
    for (uint64_t at = 0; left && *code != X86_EVEX;) {
        checker->starts[at] = true;
        checker->starts[at + 1] = *code == X86_LOCK; /* code jumps over this prefix while it has one thread */
        const uint32_t size = decoder_read(checker->decoder, code, left, at).size;
        if (!size)
            break;
        code += size;
        at += size;
        left -= size;
    }
    if (left) {
        free(checker->starts);
        checker->starts = NULL;
    }
}

static enum answer starts_instruction(struct checker *checker, uint64_t address)
{
    struct binary_symbol function;
    if (checker->facts->machine == EM_AARCH64)
        return address % 4 == 1 || address % 4 == 2 ? NO : UNKNOWN;
    if (!checker->decoder || !binary_symbol_at(checker->binary, address, &function))
        return UNKNOWN;
    if (function.start != checker->function.start || function.size != checker->function.size)
        decode_function(checker, function);
    if (!checker->starts || address - function.start >= function.size)
        return UNKNOWN;
    return checker->starts[address - function.start] ? YES : NO;
}

/* `shift` is what the profiler is supposed to have taken off the address. */
static void check_address(struct checker *checker, const struct sampled_address *sampled, uint64_t shift,
                          struct code_check *check)
{
    const uint64_t address = sampled->address + shift;
    const bool is_caller = sampled->seen_as & SEEN_AS_CALLER,
               is_inner = sampled->seen_as & SEEN_AS_INNER_CALLER;
    /* Go makes up callers for inlined calls, and its scheduler for the goroutines that it interrupts. */
    const bool is_go = *checker->facts->go_build_id;
    if (follows_call(checker->binary, address) ||
        (!is_caller && follows_call(checker->binary, sampled->address + 1))) {
        check->after_call += is_caller;
        check->aligned += !is_caller;
        return;
    }
    if (is_caller && (ends_signal(checker->binary, address) || starts_function(checker, address)))
        return;
    if (sampled->callee && !ends_signal(checker->binary, sampled->callee + shift)) {
        check->after_other++;
        check->inner_after_other += is_inner && !is_go;
    }
    enum answer answer = starts_instruction(checker, address);
    if (answer == NO && (is_go || (is_caller && sampled->seen_as & SEEN_AS_LEAF)))
        answer = starts_instruction(checker, sampled->address + !shift);
    check->aligned += answer == YES && !is_caller;
    check->misaligned += answer == NO && (!is_caller || is_inner);
}

static int64_t score(const struct code_check *check)
{
    return (int64_t)check->after_call + check->aligned - check->misaligned - check->after_other;
}

static void add_better(struct code_check *sum, const struct code_check *both)
{
    const struct code_check *better = &both[score(&both[1]) > score(&both[0])];
    sum->aligned += better->aligned;
    sum->misaligned += better->misaligned;
    sum->after_call += better->after_call;
    sum->after_other += better->after_other;
    sum->inner_after_other += better->inner_after_other;
}

/* Profilers differ in whether they move an address back into the instruction before. Both are tried. */
static void check_addresses(struct checker *checker, const struct sampled_address *samples, size_t count,
                            struct code_check *sum)
{
    const uint64_t step = checker->facts->machine == EM_AARCH64 ? 4 : 1;
    struct code_check leaves[2] = {{0}}, callers[2] = {{0}};
    struct error ignored;
    if (checker->facts->machine == EM_X86_64 && !binary_is_kernel(checker->binary)) /* which patches itself */
        checker->decoder = decoder_open(DIALECT_X86_INTEL, &ignored);
    for (size_t i = 0; i < count; i++)
        for (size_t moved = 0; moved < 2; moved++)
            check_address(checker, &samples[i], moved * step,
                          &(samples[i].seen_as & SEEN_AS_CALLER ? callers : leaves)[moved]);
    add_better(sum, leaves);
    add_better(sum, callers);
    decoder_close(checker->decoder);
    free(checker->starts);
}

static int by_address(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const struct sampled_address *)a)->address, ((const struct sampled_address *)b)->address);
}

struct code_check code_check_run(struct address_index *index, const struct profile *profile, uint32_t mapping,
                                 struct binary *binary, uint64_t bias)
{
    address_index_add_samples(index, profile);
    const index_vec *locations = &index->locations.items[mapping];
    const struct binary_facts *facts = binary_facts(binary);
    struct code_check check = {0};
    VEC(struct sampled_address) samples = {0};
    for (size_t i = 0; i < locations->count; i += locations->count / MAX_CHECKED + 1) {
        const struct address_use *use = &index->uses.items[locations->items[i]];
        const uint32_t callee = use->inner_callee;
        struct sampled_address sampled = {
            profile->locations.items[locations->items[i]].address - bias,
            callee == NONE ? 0 : profile->locations.items[callee].address - bias, use->seen_as};
        sampled.callee = address_is_in_code(facts, sampled.callee) ? sampled.callee : 0;
        if (address_is_in_code(facts, sampled.address))
            vec_push(&samples, sampled);
        else if (sampled.seen_as != SEEN_AS_CALLER)
            check.outside++;
    }
    check.addresses = (uint32_t)samples.count + check.outside;
    vec_sort(&samples, by_address, NULL);
    if (facts->has_code && (facts->machine == EM_X86_64 || facts->machine == EM_AARCH64))
        check_addresses(&(struct checker){binary, facts}, samples.items, samples.count, &check);
    vec_free(&samples);
    return check;
}
