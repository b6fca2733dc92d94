/* A sampled thread: its registers and a copy of the top of its stack. */
#ifndef PTUI_SYMBOLS_UNWIND_THREAD_H
#define PTUI_SYMBOLS_UNWIND_THREAD_H

#include "ptui/base/cursor.h"

enum { UNWIND_ARM_LINK = 30, UNWIND_REGISTER_COUNT = 32 };

struct unwind_thread {
    uint16_t machine; /* EM_X86_64 or EM_AARCH64 */
    uint64_t pc;
    uint64_t registers[UNWIND_REGISTER_COUNT]; /* by DWARF's numbers */
    uint32_t known;                            /* a bit for each of those */
    const uint8_t *stack;                      /* from the stack pointer up */
    size_t stack_size;
    bool stack_is_whole; /* the copy ended because the stack did */
    struct cursor
        chain; /* what frame pointers led to, if the kernel followed them: the pc, then return addresses */
};

#endif
