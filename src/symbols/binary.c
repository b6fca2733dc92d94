#include "ptui/symbols/binary.h"

#include <fcntl.h>
#include <libelf.h>
#include <sys/stat.h>
#include <unistd.h>

enum binary_form binary_form_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || elf_version(EV_CURRENT) == EV_NONE)
        return BINARY_NOT_A_PROGRAM;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return BINARY_NOT_A_PROGRAM;
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    const bool is_elf = elf && elf_kind(elf) == ELF_K_ELF;
    elf_end(elf);
    close(descriptor);
    return is_elf ? BINARY_ELF : BINARY_NOT_A_PROGRAM;
}
