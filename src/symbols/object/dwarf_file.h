/* The DWARF of one ELF file, with the files that it refers to. Only libdwfl, which is not used here,
 * would ask a debuginfod server for them. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_DWARF_FILE_H
#define PTUI_SRC_SYMBOLS_OBJECT_DWARF_FILE_H

#include <elfutils/libdw.h>

#include "elf_file.h"

struct dwarf_file {
    struct elf_file *file;
    struct elf_file *shared_file; /* where dwz has moved what several files had in common; or NULL */
    struct companion missing;     /* that file, if its absence is the only fault */
    Dwarf *dwarf, *shared;        /* NULL until dwarf_file_begin */
    const char *fault;            /* why all or part of it cannot be read; or NULL */
    bool is_usable;
};

/* Looks at the headers alone. `file` must outlive `debug`. */
void dwarf_file_init(struct dwarf_file *debug, struct elf_file *file);

/* Takes the file at `path` as the shared one, which must be missing, if it has the right id. */
bool dwarf_file_offer_shared(struct dwarf_file *debug, const char *path);

/* Reads and inflates the sections, once. NULL if there are none, or after a fault. */
Dwarf *dwarf_file_begin(struct dwarf_file *debug);

/* Sets `full` to the entry that has the functions of `unit`: itself, or its other half in a .dwo file. */
bool dwarf_file_full_unit(struct dwarf_file *debug, Dwarf_Die *unit, Dwarf_Die *full);

/* Records that the DWARF makes no sense, unless there is a fault already. */
void dwarf_file_damaged(struct dwarf_file *debug);

/* Sets `found` to the attribute of the entry, or of one that it completes, and returns it; or NULL. */
Dwarf_Attribute *die_attribute(Dwarf_Die *die, unsigned attribute, Dwarf_Attribute *found);

/* Returns "" where the entry, and those that it completes, lack the attribute. */
const char *die_text(Dwarf_Die *die, unsigned attribute);

/* Frees all but `file`. */
void dwarf_file_end(struct dwarf_file *debug);

#endif
