/* Names by address from a text file: the kernel's kallsyms, or the map that a JIT compiler writes for perf.
 */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_NAME_LIST_H
#define PTUI_SRC_SYMBOLS_OBJECT_NAME_LIST_H

#include "ptui/base/error.h"

enum name_list_form { LIST_KALLSYMS, LIST_JIT_MAP };

/* Whether the file is there, and is the user's or root's. Anyone can write to /tmp. */
bool name_list_is_trusted(const char *path);

/* NULL if `path` is no regular file, or lists no code. */
struct name_list *name_list_read(const char *path, enum name_list_form form);

/* Returns the function that holds `address`, or NULL. */
const char *name_list_at(const struct name_list *list, uint64_t address);

/* Returns the address of a marker such as _text, or the lowest of a module such as [ext4]; else 0. */
uint64_t name_list_anchor(const struct name_list *list, const char *name);

/* Returns how many lines could not be understood. */
size_t name_list_bad_lines(const struct name_list *list);

void name_list_free(struct name_list *list);

#endif
