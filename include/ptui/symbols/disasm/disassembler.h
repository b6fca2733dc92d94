/* Machine code as text, for x86-64 and AArch64. Addresses are the file's own. */
#ifndef PTUI_SYMBOLS_DISASM_DISASSEMBLER_H
#define PTUI_SYMBOLS_DISASM_DISASSEMBLER_H

#include "ptui/base/intern.h"
#include "ptui/symbols/object/binary.h"

struct machine_instruction {
    uint64_t address, target;
    uint32_t size;
    const char *mnemonic, *operands; /* without the target; ".byte" and the bytes if it is not known */
    bool is_known, is_call, is_jump, is_conditional;
    bool has_target; /* a call or jump whose destination is in the instruction itself */
};

typedef VEC(struct machine_instruction) machine_code;

/* A stretch of code, and the addresses in it, in order, where instructions are known to start. */
struct code_range {
    uint64_t start, size;
    const uint64_t *boundaries;
    size_t boundary_count;
};

struct disassembler;

/* NULL, with the cause and the remedy, for another architecture or without the Capstone library. */
struct disassembler *disassembler_open(const struct binary *binary, bool intel_syntax, struct error *error);

/* Returns instructions that cover the range without a gap; none if the file does not hold it.
 * Their texts are kept in `strings`. */
machine_code disassemble(struct disassembler *disassembler, struct code_range range, struct intern *strings);

/* Finds the start of the call that `address` lies in or just after, where no symbol gives a way there. */
bool disassembler_find_call(struct disassembler *disassembler, uint64_t address, uint64_t *start);

/* NULL passes. */
void disassembler_close(struct disassembler *disassembler);

#endif
