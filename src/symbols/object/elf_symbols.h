/* The functions in ELF symbol tables, and the PLT stubs that no table lists. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_ELF_SYMBOLS_H
#define PTUI_SRC_SYMBOLS_OBJECT_ELF_SYMBOLS_H

#include "elf_file.h"

struct elf_symbol {
    struct binary_symbol symbol;
    unsigned alias_rank; /* among aliases, the lowest is the name that people know */
    bool is_resolver;    /* an ifunc */
};

/* A zeroed one is empty. */
struct elf_symbols {
    VEC(struct elf_symbol) all; /* by address; of aliases, the best comes last */
    span_vec extents;
};

typedef VEC(struct binary_symbol) plt_stubs;

/* Fills the empty `symbols`. `debug` may be NULL. Names live as long as the files. */
void elf_symbols_read(struct elf_symbols *symbols, struct elf_file *file, struct elf_file *debug);

/* Returns the function that holds `address`, or NULL. `hint`, or NULL, settles a tie among aliases. */
const struct binary_symbol *elf_symbols_at(const struct elf_symbols *symbols, uint64_t address,
                                           const char *hint);

/* Returns the name of the ifunc whose resolver starts at `address`, or NULL. */
const char *elf_symbols_ifunc(const struct elf_symbols *symbols, uint64_t address);

/* Finds any defined symbol, whatever its version, by reading through the tables. */
bool elf_symbol_named(struct elf_file *file, const char *name, struct binary_symbol *symbol);

void elf_symbols_free(struct elf_symbols *symbols);

/* Returns the stubs of x86-64 and AArch64, named as objdump names them. The caller frees the list. */
plt_stubs plt_find_stubs(struct elf_file *file, const struct elf_symbols *symbols);

/* Returns `name` without the ".abi0" that Go's linker adds, and Go's profiles do not show. */
const char *without_go_abi(struct arena *texts, const char *name);

#endif
