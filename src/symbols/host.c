#include "ptui/symbols/host.h"

#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "symbols/object/build_id.h"

static size_t padded(uint32_t size)
{
    return ((size_t)size + 3) / 4 * 4;
}

void host_kernel_id(struct buffer *out)
{
    uint8_t notes[4096];
    FILE *file = fopen("/sys/kernel/notes", "rbe");
    if (!file)
        return;
    const size_t size = fread(notes, 1, sizeof notes, file);
    fclose(file);
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        const size_t owner = at + sizeof note, id = owner + padded(note.n_namesz);
        at = id + padded(note.n_descsz);
        if (at <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            memcmp(notes + owner, "GNU", sizeof "GNU") == 0) {
            build_id_format(out, notes + id, note.n_descsz);
            return;
        }
    }
}

int host_copy_vdso(void)
{
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    const int descriptor = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (descriptor < 0)
        return -1;
    /* The section headers are the last thing in it. */
    const size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    if (write(descriptor, image, size) == (ssize_t)size)
        return descriptor;
    close(descriptor);
    return -1;
}
