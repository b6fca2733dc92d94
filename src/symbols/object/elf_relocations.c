#include "elf_relocations.h"

#include <limits.h>

static int by_address(const void *a, const void *b)
{
    return ORDER(((const struct elf_relocation *)a)->address, ((const struct elf_relocation *)b)->address);
}

static void add_relocations(const struct elf_file *file, const struct elf_section *section,
                            elf_relocations *all)
{
    const size_t link = section->header.sh_link;
    const struct elf_section *table =
        link > 0 && link < file->sections.count ? &file->sections.items[link] : NULL;
    Elf_Data *symbols = table ? elf_getdata(table->handle, NULL) : NULL;
    Elf_Data *data = elf_getdata(section->handle, NULL);
    GElf_Rela entry;
    for (int i = 0; data && i < INT_MAX && gelf_getrela(data, i, &entry); i++) {
        const uint64_t index = GELF_R_SYM(entry.r_info);
        GElf_Sym symbol;
        const char *name = NULL;
        if (symbols && index > 0 && index <= INT_MAX && gelf_getsym(symbols, (int)index, &symbol))
            name = elf_strptr(file->elf, table->header.sh_link, symbol.st_name);
        vec_push(all, (struct elf_relocation){entry.r_offset, (uint64_t)entry.r_addend, name ? name : ""});
    }
}

elf_relocations elf_file_relocations(const struct elf_file *file)
{
    elf_relocations all = {0};
    for (size_t i = 0; i < file->sections.count; i++) {
        const struct elf_section *section = &file->sections.items[i];
        if (section->header.sh_type == SHT_RELA && (section->header.sh_flags & SHF_ALLOC))
            add_relocations(file, section, &all);
    }
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, by_address);
    return all;
}

const struct elf_relocation *elf_relocation_at(const elf_relocations *relocations, uint64_t address)
{
    const struct elf_relocation key = {.address = address};
    return relocations->count ? bsearch(&key, relocations->items, relocations->count, sizeof key, by_address)
                              : NULL;
}
