/* What a binary says about getting from the registers at an address to those of the caller. */
#ifndef PTUI_SRC_SYMBOLS_UNWIND_RULES_H
#define PTUI_SRC_SYMBOLS_UNWIND_RULES_H

#include <elfutils/libdw.h>

#include "ptui/symbols/object/binary.h"
#include "ptui/symbols/unwind/thread.h"

/* By DWARF's numbers. The last two are made up, and the same on both machines. The CFA, or canonical frame
 * address, is the stack pointer just before the call. */
enum {
    X86_FP = 6,
    X86_SP = 7,
    X86_PC = 16,
    ARM_FP = 29,
    ARM_LINK = UNWIND_ARM_LINK,
    ARM_SP = 31,
    REGISTER_PC = UNWIND_REGISTER_COUNT,
    REGISTER_CFA,
    REGISTER_COUNT,
};

/* DWARF's register rule: a register plus an offset, or else an expression; then perhaps a load from there. */
struct register_rule {
    int32_t offset; /* or the number of the expression */
    uint8_t target, base;
    bool is_expression, loads;
};

enum rule_kind {
    RULE_NONE,
    RULE_REGISTERS,
    RULE_STUB,     /* rules that go by the usual shape of such code, so their result must be checked */
    RULE_SWITCHES, /* Go code that moves to another stack */
    RULE_OUTERMOST,
};

/* Registers without a rule are unchanged if a callee must save them, and otherwise unknown. */
struct rule {
    uint8_t kind;
    bool interrupts;    /* the caller made no call, but was stopped by a signal */
    bool is_trampoline; /* a signal handler returns to its first instruction */
    uint8_t count;
    struct register_rule registers[REGISTER_COUNT]; /* the CFA's is first */
};

/* The registers of one frame. */
struct registers {
    uint64_t values[REGISTER_COUNT];
    uint64_t known; /* a bit for each */
};

/* The copy of the stack. */
struct stack_copy {
    const uint8_t *bytes;
    uint64_t start, size;
    bool missed; /* something outside it was asked for */
    uint64_t missed_address;
};

/* The rules of one binary, which must outlive them. Equal rules are kept once. */
NEVER_NULL struct rules *rules_create(struct binary *binary);

/* The rule lives as long as `rules`. */
NEVER_NULL const struct rule *rules_at(struct rules *rules, uint64_t address);

/* Returns the operations of the expression that a rule refers to, and their `count`. */
NEVER_NULL const Dwarf_Op *rules_expression(const struct rules *rules, int32_t number, size_t *count);
void rules_free(struct rules *rules);

/* expression.c */

/* Reads a word. If it is not in the copy, records the miss and is false. */
bool stack_copy_read(struct stack_copy *stack, uint64_t address, uint64_t *value);

/* False if the expression is faulty or endless, or needs a value that is not known. */
bool expression_evaluate(const Dwarf_Op *ops, size_t count, const struct registers *registers,
                         struct stack_copy *stack, uint64_t *result);

static inline bool registers_get(const struct registers *registers, uint64_t number, uint64_t *value)
{
    if (number >= REGISTER_COUNT || !(registers->known >> number & 1))
        return false;
    *value = registers->values[number];
    return true;
}

static inline void registers_set(struct registers *registers, unsigned number, uint64_t value)
{
    registers->values[number] = value;
    registers->known |= UINT64_C(1) << number;
}

#endif
