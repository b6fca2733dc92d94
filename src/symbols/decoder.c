/* Capstone is loaded on first use. Linking it would slow every start by over a millisecond, for relocating
 * its tables. */
#include "decoder.h"

#include "config.h"
#include "ptui/base/extras.h"

#if HAVE_CAPSTONE
#include <capstone.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct decoder {
    csh handle;
    cs_insn *instruction;
};

/* Constant once loaded. */
static struct {
    __typeof__(cs_open) *open;
    __typeof__(cs_option) *option;
    __typeof__(cs_malloc) *allocate;
    __typeof__(cs_disasm_iter) *decode;
    __typeof__(cs_free) *release;
    __typeof__(cs_close) *close;
    bool is_complete;
} capstone;

static bool find(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    memcpy(function, &found, sizeof found);
    return found;
}

static void load(void)
{
    char name[32];
    snprintf(name, sizeof name, "libcapstone.so.%d", CS_API_MAJOR);
    void *library = dlopen(name, RTLD_LAZY);
    capstone.is_complete =
        library && find(library, "cs_open", &capstone.open) && find(library, "cs_option", &capstone.option) &&
        find(library, "cs_malloc", &capstone.allocate) && find(library, "cs_disasm_iter", &capstone.decode) &&
        find(library, "cs_free", &capstone.release) && find(library, "cs_close", &capstone.close);
}

struct decoder *decoder_open(enum dialect dialect, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    const bool is_x86 = dialect != DIALECT_AARCH64;
    csh handle = 0;
    if (!capstone.is_complete ||
        capstone.open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_LITTLE_ENDIAN,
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
    *decoder = (struct decoder){handle, capstone.allocate(handle)};
    if (!decoder->instruction)
        memory_exhausted();
    return decoder;
}

struct decoded decoder_read(struct decoder *decoder, const uint8_t *code, size_t size, uint64_t address)
{
    cs_insn *instruction = decoder->instruction;
    if (!capstone.decode(decoder->handle, &code, &size, &address, instruction))
        return (struct decoded){0};
    return (struct decoded){instruction->size, instruction->mnemonic, instruction->op_str};
}

void decoder_close(struct decoder *decoder)
{
    if (!decoder)
        return;
    capstone.release(decoder->instruction, 1);
    capstone.close(&decoder->handle);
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
