/* The DWARF expressions that call-frame information may hold. */
#include <dwarf.h>
#include <string.h>

#include "rules.h"

enum { MOST_VALUES = 32, MOST_STEPS = 256, BRANCH_SIZE = 3 };

struct evaluation {
    const struct registers *registers;
    struct stack_copy *stack;
    uint64_t values[MOST_VALUES];
    size_t count;
    bool failed;
};

bool stack_copy_read(struct stack_copy *stack, uint64_t address, uint64_t *value)
{
    const uint64_t offset = address - stack->start;
    if (stack->size < sizeof *value || offset > stack->size - sizeof *value) {
        stack->missed = true;
        stack->missed_address = address;
        return false;
    }
    memcpy(value, stack->bytes + offset, sizeof *value);
    return true;
}

static void push(struct evaluation *state, uint64_t value)
{
    state->failed |= state->count == MOST_VALUES;
    if (!state->failed)
        state->values[state->count++] = value;
}

static uint64_t peek(struct evaluation *state, uint64_t depth)
{
    state->failed |= depth >= state->count;
    return state->failed ? 0 : state->values[state->count - 1 - depth];
}

static uint64_t pop(struct evaluation *state)
{
    const uint64_t value = peek(state, 0);
    state->count -= !state->failed;
    return value;
}

static uint64_t register_value(struct evaluation *state, uint64_t number)
{
    uint64_t value = 0;
    state->failed |= !registers_get(state->registers, number, &value);
    return value;
}

static uint64_t load(struct evaluation *state, uint64_t size)
{
    const uint64_t address = pop(state);
    uint64_t value = 0;
    state->failed = state->failed || !stack_copy_read(state->stack, address, &value);
    return size < sizeof value ? value & ((UINT64_C(1) << size * 8) - 1) : value;
}

static uint64_t combine(struct evaluation *state, uint8_t atom)
{
    const uint64_t right = pop(state), left = pop(state);
    switch (atom) {
    case DW_OP_and:
        return left & right;
    case DW_OP_or:
        return left | right;
    case DW_OP_xor:
        return left ^ right;
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_shr:
        return right < 64 ? left >> right : 0;
    case DW_OP_shra:
        return (uint64_t)((int64_t)left >> (right < 64 ? right : 63));
    case DW_OP_eq:
        return left == right;
    case DW_OP_ne:
        return left != right;
    case DW_OP_lt:
        return (int64_t)left < (int64_t)right;
    case DW_OP_le:
        return (int64_t)left <= (int64_t)right;
    case DW_OP_gt:
        return (int64_t)left > (int64_t)right;
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        state->failed = true;
        return 0;
    }
}

/* Returns what an operation pushes, once it has taken its operands. */
static uint64_t result_of(struct evaluation *state, const Dwarf_Op *op)
{
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return (uint64_t)op->atom - DW_OP_lit0;
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return register_value(state, (uint64_t)op->atom - DW_OP_breg0) + op->number;
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        return op->number;
    switch (op->atom) {
    case DW_OP_bregx:
        state->failed |= op->number >= UNWIND_REGISTER_COUNT; /* the numbers beyond are ptui's own */
        return register_value(state, op->number) + op->number2;
    case DW_OP_call_frame_cfa:
        return register_value(state, REGISTER_CFA);
    case DW_OP_plus_uconst:
        return pop(state) + op->number;
    case DW_OP_deref:
        return load(state, sizeof(uint64_t));
    case DW_OP_deref_size:
        return load(state, op->number);
    case DW_OP_dup:
        return peek(state, 0);
    case DW_OP_over:
        return peek(state, 1);
    case DW_OP_pick:
        return peek(state, op->number);
    case DW_OP_neg:
        return -pop(state);
    case DW_OP_not:
        return ~pop(state);
    case DW_OP_swap: {
        const uint64_t top = pop(state), second = pop(state);
        push(state, top);
        return second;
    }
    default:
        return combine(state, op->atom);
    }
}

/* A target that is no operation's start is taken for the end. */
static size_t branch_target(const Dwarf_Op *ops, size_t count, const Dwarf_Op *branch)
{
    size_t at = 0;
    while (at < count && ops[at].offset != branch->offset + BRANCH_SIZE + (uint64_t)(int16_t)branch->number)
        at++;
    return at;
}

bool expression_evaluate(const Dwarf_Op *ops, size_t count, const struct registers *registers,
                         struct stack_copy *stack, uint64_t *result)
{
    struct evaluation state = {registers, stack};
    for (size_t at = 0, steps = 0; at < count && !state.failed; steps++) {
        if (steps == MOST_STEPS)
            return false;
        const Dwarf_Op *op = &ops[at++];
        if (op->atom == DW_OP_skip)
            at = branch_target(ops, count, op);
        else if (op->atom == DW_OP_bra)
            at = pop(&state) ? branch_target(ops, count, op) : at;
        else if (op->atom == DW_OP_drop)
            (void)pop(&state);
        else if (op->atom != DW_OP_nop)
            push(&state, result_of(&state, op));
    }
    *result = pop(&state);
    return !state.failed;
}
