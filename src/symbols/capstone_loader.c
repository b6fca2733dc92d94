/* The functions of Capstone that ptui uses, passed on to the library, which cs_open loads.
 * Linking it instead would slow every start by over a millisecond, for relocating its tables. */
#include <capstone.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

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

cs_err cs_open(cs_arch arch, cs_mode mode, csh *handle)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return capstone.is_complete ? capstone.open(arch, mode, handle) : CS_ERR_VERSION;
}

cs_err cs_option(csh handle, cs_opt_type type, size_t value)
{
    return capstone.option(handle, type, value);
}

cs_insn *cs_malloc(csh handle)
{
    return capstone.allocate(handle);
}

bool cs_disasm_iter(csh handle, const uint8_t **code, size_t *size, uint64_t *address, cs_insn *insn)
{
    return capstone.decode(handle, code, size, address, insn);
}

void cs_free(cs_insn *insn, size_t count)
{
    capstone.release(insn, count);
}

cs_err cs_close(csh *handle)
{
    return capstone.close(handle);
}
