/* Finding a thread's callers from its registers and a copy of the top of its stack. */
#ifndef PTUI_SYMBOLS_UNWIND_UNWIND_H
#define PTUI_SYMBOLS_UNWIND_UNWIND_H

#include "ptui/symbols/object/binary.h"
#include "ptui/symbols/unwind/thread.h"

/* The code at an address. */
struct unwind_code {
    struct binary *binary; /* NULL for code whose file is missing, or that has none */
    uint64_t bias;
    bool is_unproven; /* no build id vouches for the binary, so each caller that it gives is checked */
};

/* Is false where no code is mapped. */
typedef bool unwind_lookup(void *context, uint64_t address, struct unwind_code *code);

enum unwind_end {
    UNWIND_WHOLE,
    UNWIND_STACK_RAN_OUT, /* the callers lie beyond the copy */
    UNWIND_OTHER_STACK,   /* they lie on another stack, or on a part that could not be copied */
    UNWIND_NO_BINARY,     /* it reached code without a binary, and frame pointers led no further */
    UNWIND_NO_RULE,       /* the same, for a binary that does not describe that code */
    UNWIND_END_COUNT,
};

typedef VEC(uint64_t) address_vec;

/* Remembers the rules of the addresses that it has met. One thread uses it at a time, and frees it before
 * the binaries. */
NEVER_NULL struct unwinder *unwinder_create(void);

/* Adds `pc` to `addresses`, then an address inside each caller's call instruction, innermost first. */
enum unwind_end unwinder_walk(struct unwinder *unwinder, const struct unwind_thread *thread,
                              unwind_lookup *lookup, void *context, address_vec *addresses);

/* Returns the return address of an AArch64 thread's innermost function, if its binary says that this is
 * still in the link register; else 0. It needs no other register, and no stack. */
uint64_t unwinder_link(struct unwinder *unwinder, const struct unwind_thread *thread, unwind_lookup *lookup,
                       void *context);

/* NULL passes. */
void unwinder_free(struct unwinder *unwinder);

#endif
