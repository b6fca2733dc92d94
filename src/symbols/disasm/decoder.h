/* Decodes single x86-64 or AArch64 instructions, with Capstone. */
#ifndef PTUI_SRC_SYMBOLS_DISASM_DECODER_H
#define PTUI_SRC_SYMBOLS_DISASM_DECODER_H

#include <stdint.h>

#include "ptui/base/error.h"

enum dialect { DIALECT_X86_ATT, DIALECT_X86_INTEL, DIALECT_AARCH64 };

/* The texts last until the next instruction is decoded. */
struct decoded {
    uint32_t size; /* 0 if the bytes are no instruction that is known */
    const char *mnemonic;
    char *operands;
};

struct decoder;

/* NULL, with what to install, if Capstone is not there. */
struct decoder *decoder_open(enum dialect dialect, struct error *error);

/* Decodes the instruction that starts the `size` bytes of `code`, which stand at `address`. */
struct decoded decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t address);

/* NULL passes. */
void decoder_close(struct decoder *decoder);

#endif
