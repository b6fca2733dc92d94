/* The rows of one unit's DWARF line table. libdw sorts all sequences into one list, where the rows of
 * discarded functions, which start at address 0, fall among those of real code. Here they stay apart. */
#ifndef PTUI_SYMBOLS_DWARF_LINES_H
#define PTUI_SYMBOLS_DWARF_LINES_H

#include "elf_file.h"

struct line_row {
    uint64_t address;
    uint32_t file, line, column;
};

struct line_sequence {
    size_t first, end; /* in rows */
};

/* A zeroed one is empty. */
struct line_table {
    VEC(struct line_row) rows;
    VEC(struct line_sequence) sequences;
    span_vec extents;
};

/* `bytes` start at the unit's header in .debug_line. Whole sequences before a fault are kept. */
void line_table_read(struct line_table *table, const struct elf_file *file, struct cursor bytes);

/* Returns the row that covers `address`, or NULL. */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);

void line_table_free(struct line_table *table);

#endif
