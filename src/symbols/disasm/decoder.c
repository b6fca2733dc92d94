/* Capstone is loaded on first use. Linking it would slow every start by over a millisecond, for relocating
 * its tables. */
#include "decoder.h"

#include "config.h"
#include "ptui/base/extras.h"
#include "ptui/base/library.h"

#if HAVE_CAPSTONE
#include <capstone.h>
#include <stdio.h>
#include <stdlib.h>

#if CS_API_MAJOR >= 6
#define ARCH_AARCH64 CS_ARCH_AARCH64
#else
#define ARCH_AARCH64 CS_ARCH_ARM64
#endif

struct capstone {
    __typeof__(cs_open) *open;
    __typeof__(cs_option) *option;
    __typeof__(cs_malloc) *malloc;
    __typeof__(cs_disasm_iter) *disasm_iter;
    __typeof__(cs_free) *free;
    __typeof__(cs_close) *close;
};

struct decoder {
    struct capstone capstone;
    csh handle;
    cs_insn *instruction;
};

#define BIND(library, capstone, name) library_bind(library, "cs_" #name, (void *)&(capstone)->name)

/* The library is never unloaded, so only the first call is slow. */
static bool load(struct capstone *capstone)
{
    char name[32];
    snprintf(name, sizeof name, "libcapstone.so.%d", CS_API_MAJOR);
    void *library = dlopen(name, RTLD_LAZY);
    return BIND(library, capstone, open) && BIND(library, capstone, option) &&
           BIND(library, capstone, malloc) && BIND(library, capstone, disasm_iter) &&
           BIND(library, capstone, free) && BIND(library, capstone, close);
}

struct decoder *decoder_open(enum dialect dialect, struct error *error)
{
    const bool is_x86 = dialect != DIALECT_AARCH64;
    struct capstone capstone = {0};
    csh handle = 0;
    if (!load(&capstone) ||
        capstone.open(is_x86 ? CS_ARCH_X86 : ARCH_AARCH64, is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN,
                      &handle) != CS_ERR_OK) {
        error_format(error, false,
                     "Assembly needs the library libcapstone.so.%d, built for %s. Install libcapstone%d "
                     "(Debian, Ubuntu) or capstone (Fedora).",
                     CS_API_MAJOR, is_x86 ? "x86-64" : "AArch64", CS_API_MAJOR);
        return NULL;
    }
    if (dialect == DIALECT_X86_ATT)
        capstone.option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    struct decoder *decoder = memory_zeroed(1, sizeof *decoder);
    *decoder = (struct decoder){capstone, handle, capstone.malloc(handle)};
    if (!decoder->instruction)
        memory_exhausted();
    return decoder;
}

struct decoded decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t address)
{
    cs_insn *instruction = decoder->instruction;
    if (!decoder->capstone.disasm_iter(decoder->handle, &code, &size, &address, instruction))
        return (struct decoded){0};
    return (struct decoded){instruction->size, instruction->mnemonic, instruction->op_str};
}

void decoder_close(struct decoder *decoder)
{
    if (!decoder)
        return;
    decoder->capstone.free(decoder->instruction, 1);
    decoder->capstone.close(&decoder->handle);
    free(decoder);
}
#else
struct decoder *decoder_open(enum dialect dialect, struct error *error)
{
    (void)dialect;
    extra_refuse(EXTRA_CAPSTONE, "Assembly needs a disassembler", error);
    return NULL;
}

struct decoded decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t address)
{
    (void)decoder, (void)code, (void)size, (void)address;
    return (struct decoded){0};
}

void decoder_close(struct decoder *decoder)
{
    (void)decoder;
}
#endif
