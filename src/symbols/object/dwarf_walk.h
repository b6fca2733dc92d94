/* A pass over all entries of a unit that stops only at code. Most entries describe types and variables,
 * and libdw looks up the layout of each one several times; this asks it once for each layout. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_DWARF_WALK_H
#define PTUI_SRC_SYMBOLS_OBJECT_DWARF_WALK_H

#include <elfutils/libdw.h>

#include "ptui/base/cursor.h"
#include "ptui/base/vec.h"

struct form_sizes {
    uint8_t address, offset, reference;
};

/* Moves past one value. An unknown form counts as overrunning. */
void skip_form(struct cursor *bytes, uint64_t form, struct form_sizes sizes);

/* Receives a function that has addresses, or an inlined call, and what was returned for the nearest such
 * entry around it: NONE at first, and inside a function without addresses. */
typedef uint32_t code_visitor(void *context, Dwarf_Die *die, bool is_inlined, uint32_t around);

/* Visits outer entries before inner ones. False if the unit is damaged. */
bool dwarf_walk_code(Dwarf_Die *unit, bool is_big_endian, code_visitor *visit, void *context);

#endif
