/* From an address to its functions and lines in DWARF. libdw's own search needs .debug_aranges, which
 * clang and Go leave out, and walks a whole unit for each address. This walks a unit once, when first asked.
 */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_DWARF_INDEX_H
#define PTUI_SRC_SYMBOLS_OBJECT_DWARF_INDEX_H

#include "dwarf_file.h"
#include "elf_symbols.h"

/* Both must outlive the index. It is empty if the DWARF cannot be read. */
NEVER_NULL struct dwarf_index *dwarf_index_create(struct dwarf_file *debug,
                                                  const struct elf_symbols *symbols);

/* Fills the empty `frames`, innermost first, if DWARF describes `address` and something names it. */
void dwarf_index_frames_at(struct dwarf_index *index, uint64_t address, binary_frames *frames);

void dwarf_index_free(struct dwarf_index *index);

#endif
