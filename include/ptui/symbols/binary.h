/* Programs and libraries on disk. */
#ifndef PTUI_SYMBOLS_BINARY_H
#define PTUI_SYMBOLS_BINARY_H

#include <stdbool.h>

/* Whether `path` is a regular file in the ELF format. */
bool binary_is_elf(const char *path);

#endif
