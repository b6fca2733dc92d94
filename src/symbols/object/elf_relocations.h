/* What the loader is to fill in, from an ELF file's RELA sections. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_ELF_RELOCATIONS_H
#define PTUI_SRC_SYMBOLS_OBJECT_ELF_RELOCATIONS_H

#include "elf_file.h"

struct elf_relocation {
    uint64_t address, addend;
    const char *symbol; /* or "" */
};

typedef VEC(struct elf_relocation) elf_relocations;

/* Returns what the loader is to fill in, in order of address. The caller frees it. */
elf_relocations elf_file_relocations(const struct elf_file *file);

/* Returns the relocation that fills in `address`, or NULL. */
const struct elf_relocation *elf_relocation_at(const elf_relocations *relocations, uint64_t address);

#endif
