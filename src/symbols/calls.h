/* Telling from the code whether an address is one that a function returns to: x86-64 and AArch64. */
#ifndef PTUI_SYMBOLS_CALLS_H
#define PTUI_SYMBOLS_CALLS_H

#include "ptui/symbols/binary.h"

bool address_is_in_code(const struct binary_facts *facts, uint64_t address);

bool follows_call(const struct binary *binary, uint64_t address);

/* Whether that call holds its target's address. */
bool follows_direct_call(const struct binary *binary, uint64_t address, uint64_t *target);

/* Whether the code is that to which signal handlers return. */
bool ends_signal(const struct binary *binary, uint64_t address);

#endif
