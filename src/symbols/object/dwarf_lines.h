/* The rows of one unit's DWARF line table. libdw sorts all sequences into one list, where the rows of
 * discarded functions, which start at address 0, fall among those of real code. Here they stay apart.
 * The files are read here too, since libdw gives them only after it has sorted those rows. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_DWARF_LINES_H
#define PTUI_SRC_SYMBOLS_OBJECT_DWARF_LINES_H

#include "elf_file.h"

struct line_row {
    uint64_t address;
    uint32_t file, line, column;
};

struct line_sequence {
    size_t first, end; /* in rows */
};

struct line_file {
    const char *name;
    uint64_t directory;
    const char *path; /* NULL until it is needed */
};

typedef VEC(struct line_file) line_files;

struct line_sections {
    struct cursor lines, strings, line_strings;
};

/* A zeroed one is empty. */
struct line_table {
    line_files directories, files;
    VEC(struct line_row) rows;
    VEC(struct line_sequence) sequences;
    span_vec extents;
};

/* Reads the table at `offset`, for a unit that was compiled in `directory`. False if it is damaged. */
bool line_table_read(struct line_table *table, const struct elf_file *file,
                     const struct line_sections *sections, uint64_t offset, const char *directory);

/* Returns the path of a file, kept in `texts`; or "". */
const char *line_table_path(struct line_table *table, uint32_t file, struct arena *texts);

/* Returns the row that covers `address`, or NULL. */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);

void line_table_free(struct line_table *table);

#endif
