/* What a binary is made of, for the files of this layer that need its libelf and libdw handles. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_BINARY_PARTS_H
#define PTUI_SRC_SYMBOLS_OBJECT_BINARY_PARTS_H

#include "dwarf_index.h"
#include "eh_frame.h"
#include "go_table.h"

struct binary {
    struct binary_facts facts;
    struct elf_file *file;
    struct binary *debug;    /* or NULL */
    struct dwarf_file dwarf; /* of `file` alone */
    struct go_table *go;     /* or NULL */
    bool has_read_symbols, has_read_eh_frame;
    struct eh_functions eh_functions;
    struct elf_symbols symbols;
    struct dwarf_index *index; /* NULL until lines are wanted */
};

#endif
