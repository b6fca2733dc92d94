#include "ptui/symbols/disasm/disassembler.h"

#include <ctype.h>
#include <elf.h>

#include "decoder.h"
#include "ptui/base/text.h"
#include "x86_length.h"

enum { AARCH64_SIZE = 4 };

struct disassembler {
    struct decoder *decoder;
    struct decoded decoded; /* the latest */
    const struct binary *binary;
    bool is_x86;
    struct buffer text;
};

struct disassembler *disassembler_open(const struct binary *binary, bool intel_syntax, struct error *error)
{
    const struct binary_facts *facts = binary_facts(binary);
    if (facts->machine != EM_X86_64 && facts->machine != EM_AARCH64) {
        error_format(error, false,
                     "%s is for %s, and ptui shows assembly only for x86-64 and AArch64. "
                     "Look at the cost of each address with --addresses.",
                     facts->path, facts->machine_name);
        return NULL;
    }
    struct disassembler *disassembler = memory_zeroed(1, sizeof *disassembler);
    disassembler->binary = binary;
    disassembler->is_x86 = facts->machine == EM_X86_64;
    const enum dialect x86 = intel_syntax ? DIALECT_X86_INTEL : DIALECT_X86_ATT;
    disassembler->decoder = decoder_open(disassembler->is_x86 ? x86 : DIALECT_AARCH64, error);
    if (disassembler->decoder)
        return disassembler;
    disassembler_close(disassembler);
    return NULL;
}

static void classify(struct machine_instruction *instruction, const char *mnemonic, bool is_x86)
{
    const char *space = strrchr(mnemonic, ' '),
               *operation = space ? space + 1 : mnemonic; /* after any prefix */
    if (is_x86) {
        instruction->is_call = text_starts(operation, "call");
        instruction->is_jump = *operation == 'j' || text_starts(operation, "loop");
        instruction->is_conditional = instruction->is_jump && !text_starts(operation, "jmp");
    } else {
        instruction->is_call = text_equal(operation, "bl") || text_starts(operation, "blr");
        instruction->is_conditional = text_starts(operation, "b.") || text_starts(operation, "bc.") ||
                                      text_is_one_of(operation, "cbz cbnz tbz tbnz");
        instruction->is_jump =
            instruction->is_conditional || text_is_one_of(operation, "b br braa brab braaz brabz");
    }
}

/* Moves a last operand that is a bare number from the text to the instruction's target. */
static void take_target(struct machine_instruction *instruction, char *operands)
{
    char *comma = strrchr(operands, ','), *last = comma ? comma + 1 : operands, *end = NULL;
    const char *digits = last + strspn(last, " #");
    const uint64_t target = strtoull(digits, &end, 0);
    if (!isdigit((unsigned char)*digits) || *end)
        return;
    instruction->target = target;
    instruction->has_target = true;
    *last = '\0';
}

/* In some AVX-512 instructions Capstone 4 takes an index register for a vector, which only gathers and
 * scatters have. */
static bool has_false_index(const struct decoded *decoded)
{
    const char *memory = strpbrk(decoded->operands, "(["), *vector = memory ? strstr(memory, "mm") : NULL;
    return vector && vector < memory + strcspn(memory, ")]") && !strstr(decoded->mnemonic, "gather") &&
           !strstr(decoded->mnemonic, "scatter");
}

/* Leaves the text in `decoded`. An instruction that cannot even be measured has no size. */
static struct machine_instruction decode(struct disassembler *disassembler, uint64_t address,
                                         const uint8_t *code, size_t room)
{
    struct decoded *decoded = &disassembler->decoded;
    *decoded = decoder_read(disassembler->decoder, code, room, address);
    const size_t certain = disassembler->is_x86  ? x86_vector_length(code, room)
                           : room < AARCH64_SIZE ? 0
                                                 : AARCH64_SIZE;
    struct machine_instruction instruction = {.address = address, .size = (uint32_t)certain};
    if (decoded->size && (!certain || (decoded->size == certain && !has_false_index(decoded)))) {
        instruction.size = decoded->size;
        instruction.is_known = true;
        classify(&instruction, decoded->mnemonic, disassembler->is_x86);
        if (instruction.is_call || instruction.is_jump)
            take_target(&instruction, decoded->operands);
    } else if (!certain && disassembler->is_x86) {
        instruction.size = (uint32_t)x86_escaped_length(code, room);
    }
    return instruction;
}

static void describe(struct disassembler *disassembler, struct machine_instruction *instruction,
                     const uint8_t *code, struct intern *strings)
{
    struct buffer *bytes = &disassembler->text;
    buffer_cut(bytes, 0);
    for (uint32_t i = 0; i < instruction->size && !instruction->is_known; i++)
        buffer_format(bytes, "%s0x%02x", i ? "," : "", code[i]);
    instruction->mnemonic =
        instruction->is_known ? intern_keep(strings, disassembler->decoded.mnemonic) : ".byte";
    instruction->operands =
        intern_keep(strings, instruction->is_known ? disassembler->decoded.operands : buffer_text(bytes));
}

machine_code disassemble(struct disassembler *disassembler, struct code_range range, struct intern *strings)
{
    const uint8_t *code = binary_code_at(disassembler->binary, range.start, range.size);
    machine_code instructions = {0};
    size_t boundary = 0;
    /* Boundaries are heeded only after a guess, since some profilers shift the addresses that they record. */
    bool in_step = true;
    for (size_t at = 0; code && at < range.size; at += vec_last(&instructions).size) {
        const uint64_t address = range.start + at;
        for (; boundary < range.boundary_count && range.boundaries[boundary] <= address; boundary++)
            in_step |= range.boundaries[boundary] == address;
        size_t room = range.size - at;
        if (!in_step && boundary < range.boundary_count && range.boundaries[boundary] - address < room)
            room = range.boundaries[boundary] - address;
        struct machine_instruction instruction = decode(disassembler, address, code + at, room);
        if (!instruction.size) {
            instruction.size = 1;
            in_step = false;
        }
        describe(disassembler, &instruction, code + at, strings);
        vec_push(&instructions, instruction);
    }
    return instructions;
}

bool disassembler_find_call(struct disassembler *disassembler, uint64_t address, uint64_t *start)
{
    static const uint8_t x86_sizes[] = {5, 6, 7, 3, 2, 4}; /* the likeliest first */
    if (!disassembler->is_x86) {
        *start = (address - 1) / AARCH64_SIZE * AARCH64_SIZE;
        return true;
    }
    for (size_t i = 0; i < 2 * COUNT_OF(x86_sizes); i++) {
        const size_t size = x86_sizes[i / 2];
        *start = address + (i % 2 == 0) - size;
        const uint8_t *code = binary_code_at(disassembler->binary, *start, size);
        if (!code)
            continue;
        const struct machine_instruction instruction = decode(disassembler, *start, code, size);
        if (instruction.is_call && instruction.size == size)
            return true;
    }
    return false;
}

void disassembler_close(struct disassembler *disassembler)
{
    if (!disassembler)
        return;
    decoder_close(disassembler->decoder);
    buffer_free(&disassembler->text);
    free(disassembler);
}
