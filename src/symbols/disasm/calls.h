/* Telling from the code whether an address is one that a function returns to: x86-64 and AArch64. */
#ifndef PTUI_SRC_SYMBOLS_DISASM_CALLS_H
#define PTUI_SRC_SYMBOLS_DISASM_CALLS_H

#include "ptui/symbols/object/binary.h"

/* Whether an executable segment holds the address, or ends at it. */
bool address_is_in_code(const struct binary_facts *facts, uint64_t address);

/* Whether the bytes before the address can be read as a call. */
bool follows_call(const struct binary *binary, uint64_t address);

/* The same for a call that holds the address of its target, which must be code. */
bool follows_direct_call(const struct binary *binary, uint64_t address, uint64_t *target);

/* Whether the code is that to which signal handlers return. */
bool ends_signal(const struct binary *binary, uint64_t address);

#endif
