#include "ptui/symbols/disassembler.h"

#include <capstone.h>
#include <ctype.h>
#include <elf.h>

#include "ptui/base/text.h"
#include "x86_length.h"

enum { AARCH64_SIZE = 4 };

struct disassembler {
    csh handle;
    cs_insn *decoded;
    const struct binary *binary;
    bool is_x86;
    struct buffer text;
};

static bool start_capstone(struct disassembler *disassembler, bool intel_syntax, struct error *error)
{
    const bool is_x86 = disassembler->is_x86;
    if (cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN,
                &disassembler->handle) != CS_ERR_OK)
        return error_set(error,
                         "Assembly needs the library libcapstone.so.%d, built for %s. Install libcapstone%d "
                         "(Debian, Ubuntu) or capstone (Fedora).",
                         CS_API_MAJOR, binary_facts(disassembler->binary)->machine_name, CS_API_MAJOR);
    if (is_x86 && !intel_syntax)
        cs_option(disassembler->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    disassembler->decoded = cs_malloc(disassembler->handle);
    if (!disassembler->decoded)
        memory_exhausted();
    return true;
}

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
    if (start_capstone(disassembler, intel_syntax, error))
        return disassembler;
    disassembler_close(disassembler);
    return NULL;
}

static void classify(struct machine_instruction *instruction, const char *mnemonic, bool is_x86)
{
    const char *space = strrchr(mnemonic, ' '), *verb = space ? space + 1 : mnemonic; /* after any prefix */
    if (is_x86) {
        instruction->is_call = text_starts(verb, "call");
        instruction->is_jump = *verb == 'j' || text_starts(verb, "loop");
        instruction->is_conditional = instruction->is_jump && !text_starts(verb, "jmp");
    } else {
        instruction->is_call = text_equal(verb, "bl") || text_starts(verb, "blr");
        instruction->is_conditional = text_starts(verb, "b.") || text_is_one_of(verb, "cbz cbnz tbz tbnz");
        instruction->is_jump =
            instruction->is_conditional || text_is_one_of(verb, "b br braa brab braaz brabz");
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
static bool has_false_index(const cs_insn *decoded)
{
    const char *memory = strpbrk(decoded->op_str, "(["), *vector = memory ? strstr(memory, "mm") : NULL;
    return vector && vector < memory + strcspn(memory, ")]") && !strstr(decoded->mnemonic, "gather") &&
           !strstr(decoded->mnemonic, "scatter");
}

/* Leaves the text in `decoded`. An instruction that cannot even be measured has no size. */
static struct machine_instruction decode(struct disassembler *disassembler, uint64_t address,
                                         const uint8_t *code, size_t room)
{
    cs_insn *decoded = disassembler->decoded;
    const uint8_t *next = code;
    size_t left = room;
    uint64_t next_address = address;
    const size_t certain = disassembler->is_x86  ? x86_vector_length(code, room)
                           : room < AARCH64_SIZE ? 0
                                                 : AARCH64_SIZE;
    struct machine_instruction instruction = {.address = address, .size = (uint32_t)certain};
    if (cs_disasm_iter(disassembler->handle, &next, &left, &next_address, decoded) &&
        (!certain || (decoded->size == certain && !has_false_index(decoded)))) {
        instruction.size = decoded->size;
        instruction.is_known = true;
        classify(&instruction, decoded->mnemonic, disassembler->is_x86);
        if (instruction.is_call || instruction.is_jump)
            take_target(&instruction, decoded->op_str);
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
        instruction->is_known ? intern_keep(strings, disassembler->decoded->mnemonic) : ".byte";
    instruction->operands =
        intern_keep(strings, instruction->is_known ? disassembler->decoded->op_str : buffer_text(bytes));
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
    if (disassembler->decoded) {
        cs_free(disassembler->decoded, 1);
        cs_close(&disassembler->handle);
    }
    buffer_free(&disassembler->text);
    free(disassembler);
}
