/* The extents of functions according to .eh_frame, which stripping leaves in place. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_EH_FRAME_H
#define PTUI_SRC_SYMBOLS_OBJECT_EH_FRAME_H

#include "elf_file.h"

/* A zeroed one is empty. */
struct eh_functions {
    VEC(struct binary_symbol) all; /* without names */
    span_vec extents;              /* their values are indexes of `all` */
};

/* Reads every entry that is sound, up to the first damage. */
void eh_functions_read(struct eh_functions *functions, const struct elf_file *file);

/* Returns the function that holds `address`, or NULL. */
const struct binary_symbol *eh_functions_at(const struct eh_functions *functions, uint64_t address);
void eh_functions_free(struct eh_functions *functions);

#endif
