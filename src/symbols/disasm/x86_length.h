/* The length of x86-64 instructions, for those that are newer than the disassembler and where there is none.
 */
#ifndef PTUI_SRC_SYMBOLS_DISASM_X86_LENGTH_H
#define PTUI_SRC_SYMBOLS_DISASM_X86_LENGTH_H

#include <stddef.h>
#include <stdint.h>

enum { X86_LONGEST = 15 };

/* Measures a ModRM byte with the SIB byte and displacement that it asks for. It may read two bytes. */
size_t x86_operand_length(const uint8_t *modrm);

/* The next two return 0 for any other instruction, and for one that does not end within `size` bytes. */

/* Measures an instruction with a VEX or EVEX prefix. */
size_t x86_vector_length(const uint8_t *code, size_t size);

/* Measures an instruction in those parts of the 0F opcode maps where new ones are added. */
size_t x86_escaped_length(const uint8_t *code, size_t size);

#endif
