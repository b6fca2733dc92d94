/* The table of functions and lines that Go's runtime carries, and that stripping leaves: .gopclntab. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_GO_TABLE_H
#define PTUI_SRC_SYMBOLS_OBJECT_GO_TABLE_H

#include "elf_file.h"

/* Returns NULL unless `file`, which must outlive the table, was built by Go 1.18 or later. */
struct go_table *go_table_open(const struct elf_file *file);

/* Finds the Go function whose instructions hold `address`. */
bool go_table_symbol_at(const struct go_table *table, uint64_t address, struct binary_symbol *symbol);

/* Finds a Go function by reading through the table. */
bool go_table_symbol_named(const struct go_table *table, const char *name, struct binary_symbol *symbol);

/* Fills the empty `frames`, innermost first, if a Go function holds `address`. */
void go_table_frames_at(const struct go_table *table, uint64_t address, binary_frames *frames);

/* The stack frame of a function, as it is at one of its addresses. */
struct go_frame {
    const char *name;
    int32_t size;        /* how far the stack pointer has moved since the function began */
    bool is_outermost;   /* it has no caller */
    bool switches_stack; /* so `size` may not hold */
};

/* False unless a Go function holds `address` and records its frame there. */
bool go_table_frame_at(const struct go_table *table, uint64_t address, struct go_frame *frame);

void go_table_free(struct go_table *table);

#endif
