/* The length of x86-64 instructions that are newer than the disassembler. */
#ifndef PTUI_SRC_SYMBOLS_X86_LENGTH_H
#define PTUI_SRC_SYMBOLS_X86_LENGTH_H

#include <stddef.h>
#include <stdint.h>

enum { X86_LONGEST = 15 };

/* Both return 0 for any other instruction, and for one that does not end within `size` bytes. */

/* Measures an instruction with a VEX or EVEX prefix. */
size_t x86_vector_length(const uint8_t *code, size_t size);

/* Measures an instruction in those parts of the 0F opcode maps where new ones are added. */
size_t x86_escaped_length(const uint8_t *code, size_t size);

#endif
