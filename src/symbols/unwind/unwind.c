#include "ptui/symbols/unwind/unwind.h"

#include <elf.h>

#include "ptui/base/idmap.h"
#include "ptui/base/text.h"
#include "rules.h"
#include "symbols/disasm/calls.h"

enum { WORD = 8, RED_ZONE = 256, LARGEST_FRAME = 1 << 20 };

struct machine {
    unsigned sp, fp;
    uint64_t preserved;    /* the registers that a callee must save */
    uint64_t address_mask; /* takes off a pointer's authentication code */
};

/* They preserve rbx, rbp and r12 to r15; and x19 to x29. */
static const struct machine x86_64 = {X86_SP, X86_FP, 0xf048, UINT64_MAX};
static const struct machine aarch64 = {ARM_SP, ARM_FP, 0x3ff80000, (UINT64_C(1) << 48) - 1};

struct unwinder {
    struct idmap by_binary;
    VEC(struct rules *) rules;
    const struct binary *last_binary;
    struct rules *last_rules;
};

struct activation {
    struct registers registers;
    bool was_stopped; /* at its pc, rather than being in a call that returns there */
    uint64_t address; /* that pc, or one inside that call */
    struct unwind_code code;
    struct rules *rules; /* NULL without a binary */
    const struct rule *rule;
};

struct walk {
    struct unwinder *unwinder;
    const struct unwind_thread *thread;
    const struct machine *machine;
    unwind_lookup *lookup;
    void *context;
    struct stack_copy stack;
};

struct unwinder *unwinder_create(void)
{
    return memory_zeroed(1, sizeof(struct unwinder));
}

static struct rules *rules_of(struct unwinder *unwinder, struct binary *binary)
{
    if (binary == unwinder->last_binary)
        return unwinder->last_rules;
    const uint32_t index =
        idmap_add(&unwinder->by_binary, (uintptr_t)binary, (uint32_t)unwinder->rules.count);
    if (index == unwinder->rules.count)
        vec_push(&unwinder->rules, rules_create(binary));
    unwinder->last_binary = binary;
    return unwinder->last_rules = unwinder->rules.items[index];
}

/* Fills in what follows from the frame's pc. Is false if no code is mapped there. */
static bool locate(const struct walk *walk, struct activation *frame)
{
    static const struct rule no_rule = {RULE_NONE};
    frame->registers.values[REGISTER_PC] &= walk->machine->address_mask;
    const uint64_t pc = frame->registers.values[REGISTER_PC];
    if (walk->machine == &x86_64)
        registers_set(&frame->registers, X86_PC, pc);
    frame->address = pc - !frame->was_stopped;
    frame->code = (struct unwind_code){0};
    const bool is_mapped = walk->lookup(walk->context, frame->address, &frame->code);
    if (!is_mapped ||
        (frame->code.binary && binary_facts(frame->code.binary)->machine != walk->thread->machine))
        frame->code.binary = NULL;
    frame->rules = frame->code.binary ? rules_of(walk->unwinder, frame->code.binary) : NULL;
    frame->rule = frame->rules ? rules_at(frame->rules, frame->address - frame->code.bias) : &no_rule;
    return is_mapped;
}

static bool apply_rule(struct walk *walk, const struct activation *frame, struct register_rule register_rule,
                       uint64_t *value)
{
    if (register_rule.is_expression) {
        size_t count = 0;
        const Dwarf_Op *ops = rules_expression(frame->rules, register_rule.offset, &count);
        if (!expression_evaluate(ops, count, &frame->registers, &walk->stack, value))
            return false;
    } else if (registers_get(&frame->registers, register_rule.base, value)) {
        *value += (uint64_t)(int64_t)register_rule.offset;
    } else {
        return false;
    }
    /* Compilers leave a register's rule in force after an epilogue has popped it. */
    if (register_rule.loads && frame->was_stopped && register_rule.target < REGISTER_PC &&
        walk->stack.start - *value - 1 < RED_ZONE)
        return registers_get(&frame->registers, register_rule.target, value);
    return !register_rule.loads || stack_copy_read(&walk->stack, *value, value);
}

/* Where the stack pointer is unknown, the frame pointer gives the CFA: it points at its own saved value. */
static bool find_cfa_by_frame_pointer(const struct walk *walk, const struct activation *frame, uint64_t *cfa)
{
    const struct rule *rule = frame->rule;
    for (size_t i = 1; i < rule->count; i++) {
        const struct register_rule saved = rule->registers[i];
        if (saved.target == walk->machine->fp && saved.loads && !saved.is_expression &&
            rule->registers[1].loads && (int64_t)rule->registers[1].offset - saved.offset == WORD &&
            registers_get(&frame->registers, saved.target, cfa)) {
            *cfa -= (uint64_t)(int64_t)saved.offset;
            return true;
        }
    }
    return false;
}

static bool knows_sp(const struct walk *walk, const struct activation *frame)
{
    return frame->registers.known >> walk->machine->sp & 1;
}

static bool step_by_rule(struct walk *walk, struct activation *frame, bool by_frame_pointer,
                         struct activation *caller)
{
    const struct rule *rule = frame->rule;
    uint64_t value = 0;
    if (!(by_frame_pointer ? find_cfa_by_frame_pointer(walk, frame, &value)
                           : apply_rule(walk, frame, rule->registers[0], &value)))
        return false;
    registers_set(&frame->registers, REGISTER_CFA, value);
    caller->registers = frame->registers;
    caller->registers.known &= walk->machine->preserved;
    caller->was_stopped = rule->interrupts;
    registers_set(&caller->registers, walk->machine->sp, value);
    for (size_t i = 1; i < rule->count; i++) {
        const struct register_rule register_rule = rule->registers[i];
        if (apply_rule(walk, frame, register_rule, &value))
            registers_set(&caller->registers, register_rule.target, value);
        else if (register_rule.target == REGISTER_PC || register_rule.target == walk->machine->sp)
            return false;
        else
            caller->registers.known &= ~(UINT64_C(1) << register_rule.target);
    }
    return true;
}

static bool step_by_frame_pointer(struct walk *walk, const struct activation *frame,
                                  struct activation *caller)
{
    uint64_t fp = 0, sp = walk->stack.start, saved = 0, pc = 0;
    (void)registers_get(&frame->registers, walk->machine->sp, &sp);
    if (!registers_get(&frame->registers, walk->machine->fp, &fp) || fp % WORD || fp < sp ||
        !stack_copy_read(&walk->stack, fp, &saved) || !stack_copy_read(&walk->stack, fp + WORD, &pc))
        return false;
    *caller = (struct activation){0};
    registers_set(&caller->registers, REGISTER_PC, pc);
    /* The chain only goes up, but code without frame pointers may keep anything in that register. */
    if (saved > fp || saved < walk->stack.start)
        registers_set(&caller->registers, walk->machine->fp, saved);
    if (walk->machine == &x86_64) /* AArch64 may keep the pair anywhere in the frame */
        registers_set(&caller->registers, X86_SP, fp + WORD + WORD);
    return true;
}

/* Takes the frame for one that has not touched the stack. */
static bool step_from_leaf(struct walk *walk, const struct activation *frame, struct activation *caller)
{
    uint64_t sp = 0, pc = 0;
    if (!frame->was_stopped || walk->machine != &x86_64 || !registers_get(&frame->registers, X86_SP, &sp) ||
        !stack_copy_read(&walk->stack, sp, &pc))
        return false;
    *caller = (struct activation){frame->registers};
    caller->registers.known &= x86_64.preserved;
    registers_set(&caller->registers, REGISTER_PC, pc);
    registers_set(&caller->registers, X86_SP, sp + WORD);
    return true;
}

enum call_match { NOT_A_CALL, CALLS_ANOTHER, MAY_CALL, CALLS_IT };

/* Holds the instruction before the caller's pc against the claim that it called `frame`. */
static enum call_match match_call(const struct activation *frame, const struct activation *caller)
{
    struct binary *binary = caller->code.binary;
    const uint64_t after = caller->registers.values[REGISTER_PC] - caller->code.bias;
    if (!binary || !binary_facts(binary)->has_code || caller->was_stopped || caller->rule->is_trampoline)
        return MAY_CALL;
    uint64_t target = 0;
    if (!follows_direct_call(binary, after, &target)) /* Go makes up the return into goexit */
        return follows_call(binary, after) || caller->rule->kind == RULE_OUTERMOST ? MAY_CALL : NOT_A_CALL;
    struct binary_symbol callee;
    if (!binary_symbol_at(binary, target, &callee))
        return binary == frame->code.binary ? MAY_CALL : CALLS_ANOTHER;
    if (binary != frame->code.binary)
        return text_ends(callee.name, "@plt") ? MAY_CALL : CALLS_ANOTHER;
    return frame->address - frame->code.bias - callee.start < callee.size ? CALLS_IT : CALLS_ANOTHER;
}

/* A frame pointer that the frame did not set up leads past its caller, which the call there gives away. */
static bool guess_caller(struct walk *walk, struct activation *frame, struct activation *caller)
{
    if (frame->rule->kind == RULE_STUB && step_by_rule(walk, frame, false, caller) && locate(walk, caller) &&
        match_call(frame, caller) != NOT_A_CALL)
        return true;
    if (step_from_leaf(walk, frame, caller) && locate(walk, caller) && match_call(frame, caller) == CALLS_IT)
        return true;
    walk->stack.missed = false;
    const bool has_stepped = frame->rule->kind == RULE_SWITCHES ? step_by_rule(walk, frame, true, caller)
                                                                : step_by_frame_pointer(walk, frame, caller);
    return has_stepped && locate(walk, caller) && match_call(frame, caller) >= MAY_CALL;
}

/* Of a thread that is read from outside, only the stack pointer and the pc are known, and the rest are 0. A
 * frame pointer is found below the return address, if just one word of the stack follows a call of this
 * function. */
static void recover_frame_pointer(struct walk *walk, struct activation *frame)
{
    const struct register_rule cfa = frame->rule->registers[0];
    uint64_t fp = 0, at = 0, found = 0;
    if (!walk->thread->chain.left || walk->machine != &x86_64 || cfa.is_expression || cfa.base != X86_FP ||
        !registers_get(&frame->registers, X86_FP, &fp) || fp ||
        !registers_get(&frame->registers, X86_SP, &at))
        return;
    for (uint64_t word = 0; stack_copy_read(&walk->stack, at, &word); at += WORD) {
        struct activation caller = {0};
        registers_set(&caller.registers, REGISTER_PC, word);
        if (locate(walk, &caller) && match_call(frame, &caller) == CALLS_IT)
            found = found ? UINT64_MAX : at;
    }
    if (found && found != UINT64_MAX)
        registers_set(&frame->registers, X86_FP, found - WORD);
    walk->stack.missed = false;
}

/* Only a signal can have come from a lower stack, and only a leaf can have no frame. */
static bool goes_up(const struct walk *walk, const struct activation *frame, const struct activation *caller)
{
    const uint64_t from = frame->registers.values[walk->machine->sp],
                   to = caller->registers.values[walk->machine->sp];
    return !knows_sp(walk, frame) || !knows_sp(walk, caller) || to > from || frame->rule->is_trampoline ||
           (to == from && frame->was_stopped);
}

static enum unwind_end explain_end(const struct walk *walk, const struct activation *frame, bool has_guessed)
{
    const struct stack_copy *stack = &walk->stack;
    const bool is_just_beyond = stack->missed && !walk->thread->stack_is_whole &&
                                stack->missed_address - stack->start < stack->size + LARGEST_FRAME;
    if (frame->rule->kind == RULE_SWITCHES)
        return UNWIND_OTHER_STACK;
    if (!frame->code.binary && !(is_just_beyond && has_guessed))
        return UNWIND_NO_BINARY;
    if (is_just_beyond && (frame->rule->kind == RULE_REGISTERS || has_guessed))
        return UNWIND_STACK_RAN_OUT;
    return stack->missed && frame->rule->kind == RULE_REGISTERS ? UNWIND_OTHER_STACK : UNWIND_NO_RULE;
}

static enum unwind_end climb(struct walk *walk, struct activation *frame, struct activation *caller,
                             address_vec *addresses)
{
    /* Each frame but a leaf has its return address in the copy. */
    const size_t most = addresses->count + walk->stack.size / WORD + 2;
    for (bool has_guessed = false; frame->rule->kind != RULE_OUTERMOST;) {
        walk->stack.missed = false;
        const bool has_rules = frame->rule->kind == RULE_REGISTERS;
        bool found = false;
        if (has_rules) {
            recover_frame_pointer(walk, frame);
            found = step_by_rule(walk, frame, !knows_sp(walk, frame), caller);
            const bool is_wary = has_guessed || frame->code.is_unproven;
            /* Some threads and coroutines start with a null return address. */
            if (found && !caller->registers.values[REGISTER_PC] && !is_wary)
                break;
            found = found && locate(walk, caller) && (!is_wary || match_call(frame, caller) != NOT_A_CALL);
        } else {
            found = guess_caller(walk, frame, caller);
        }
        if (!found || !goes_up(walk, frame, caller) || addresses->count >= most)
            return explain_end(walk, frame, has_guessed);
        has_guessed |= !has_rules;
        vec_push(addresses,
                 caller->rule->is_trampoline ? caller->registers.values[REGISTER_PC] : caller->address);
        SWAP(struct activation *, frame, caller);
    }
    return UNWIND_WHOLE;
}

/* Returns the part of the thread's chain beyond the frames that were found, from `first` to `last`. The chain
 * skips frames without a pointer, so it may have branched off; then it is empty. */
static struct cursor chain_beyond(const struct walk *walk, const address_vec *addresses, size_t first,
                                  const struct activation *last)
{
    struct cursor chain = walk->thread->chain;
    cursor_u64(&chain);
    bool has_met = addresses->count == first + 1;
    for (size_t i = first + 1; i < addresses->count && chain.left; i++) {
        struct cursor rest = chain;
        has_met = (cursor_u64(&rest) & walk->machine->address_mask) - 1 == addresses->items[i];
        chain = has_met ? rest : chain;
    }
    struct activation next = {0};
    registers_set(&next.registers, REGISTER_PC, cursor_number_at(chain, 0, WORD));
    return has_met || (locate(walk, &next) && match_call(last, &next) == CALLS_IT) ? chain
                                                                                   : (struct cursor){0};
}

/* Chains end early where the C library starts a program or a thread, and where Go's scheduler takes over. */
static bool starts_chain(const struct activation *frame)
{
    struct binary_symbol symbol;
    if (frame->rule->kind == RULE_OUTERMOST)
        return true;
    return frame->code.binary &&
           binary_symbol_at(frame->code.binary, frame->address - frame->code.bias, &symbol) &&
           text_is_one_of(symbol.name, "main __libc_start_call_main __libc_start_main start_thread "
                                       "runtime.morestack runtime.morestack.abi0");
}

/* Goes on by frame pointers, for as long as each leads to a call. Returns whether the stack is whole then. */
static bool follow_chain(const struct walk *walk, address_vec *addresses, size_t first)
{
    struct activation last = {.was_stopped = true};
    registers_set(&last.registers, REGISTER_PC, vec_last(addresses));
    bool is_whole = locate(walk, &last) && starts_chain(&last);
    for (struct cursor chain = chain_beyond(walk, addresses, first, &last); chain.left;) {
        struct activation caller = {0};
        registers_set(&caller.registers, REGISTER_PC, cursor_u64(&chain));
        if (!locate(walk, &caller))
            break;
        struct binary *binary = caller.code.binary;
        const bool is_outermost = caller.rule->kind == RULE_OUTERMOST;
        if (binary && !is_outermost && !follows_call(binary, caller.address + 1 - caller.code.bias))
            break;
        vec_push(addresses, caller.address);
        is_whole |= starts_chain(&caller);
        if (is_outermost)
            break;
    }
    return is_whole;
}

enum unwind_end unwinder_walk(struct unwinder *unwinder, const struct unwind_thread *thread,
                              unwind_lookup *lookup, void *context, address_vec *addresses)
{
    const struct machine *machine = thread->machine == EM_AARCH64 ? &aarch64 : &x86_64;
    struct walk walk = {unwinder, thread,
                        machine,  lookup,
                        context,  {thread->stack, thread->registers[machine->sp], thread->stack_size}};
    struct activation frame = {.registers.known = thread->known, .was_stopped = true}, caller = {0};
    memcpy(frame.registers.values, thread->registers, sizeof thread->registers);
    registers_set(&frame.registers, REGISTER_PC, thread->pc);
    vec_push(addresses, thread->pc);
    if ((thread->machine != EM_X86_64 && thread->machine != EM_AARCH64) || !knows_sp(&walk, &frame))
        return UNWIND_NO_RULE;
    (void)locate(&walk, &frame);
    const size_t first = addresses->count - 1;
    const enum unwind_end end = climb(&walk, &frame, &caller, addresses);
    return end != UNWIND_WHOLE && thread->chain.left && follow_chain(&walk, addresses, first) ? UNWIND_WHOLE
                                                                                              : end;
}

uint64_t unwinder_link(struct unwinder *unwinder, const struct unwind_thread *thread, unwind_lookup *lookup,
                       void *context)
{
    const struct walk walk = {unwinder, thread, &aarch64, lookup, context};
    struct activation frame = {.was_stopped = true}, caller = {0};
    registers_set(&frame.registers, REGISTER_PC, thread->pc);
    registers_set(&caller.registers, REGISTER_PC, thread->registers[ARM_LINK]);
    if (!(thread->known >> ARM_LINK & 1) || !locate(&walk, &frame) || frame.rule->count < 2)
        return 0;
    const struct register_rule pc = frame.rule->registers[1];
    if (pc.base != ARM_LINK || pc.loads || pc.is_expression || pc.offset || !locate(&walk, &caller))
        return 0;
    /* Once the function has made a call, the register leads to that call, which is of another function. */
    const bool is_wary = frame.code.is_unproven || frame.rule->kind != RULE_REGISTERS;
    return is_wary && match_call(&frame, &caller) < MAY_CALL ? 0 : caller.registers.values[REGISTER_PC];
}

void unwinder_free(struct unwinder *unwinder)
{
    if (!unwinder)
        return;
    for (size_t i = 0; i < unwinder->rules.count; i++)
        rules_free(unwinder->rules.items[i]);
    free((void *)unwinder->rules.items);
    idmap_free(&unwinder->by_binary);
    free(unwinder);
}
