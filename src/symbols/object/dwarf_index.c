#include "dwarf_index.h"

#include <dwarf.h>

#include "dwarf_lines.h"
#include "dwarf_walk.h"

/* A function, or a call that was inlined into one. */
struct scope {
    Dwarf_Die die;
    uint32_t caller;  /* NONE for a function */
    const char *name; /* this and what follows are read when first needed */
    uint32_t start_line;
    struct line_row call;
};

struct unit {
    Dwarf_Die die;
    uint64_t discarded_size; /* of the largest section of its code that the linker left out */
    bool is_read, is_go;

    VEC(struct scope) scopes;
    span_vec extents;
    struct line_table lines;
};

/* Spans keep the greatest value, and the first unit to claim an address is to have it. This also undoes
 * itself. */
static uint32_t count_down(uint32_t number)
{
    return NONE - 1 - number;
}

struct dwarf_index {
    struct dwarf_file *debug;
    const struct elf_symbols *symbols;
    struct line_sections sections;
    VEC(struct unit) units;
    span_vec extents; /* of units, counted down */
};

static uint32_t number_of(Dwarf_Attribute *attribute)
{
    Dwarf_Word value = 0;
    return dwarf_formudata(attribute, &value) == 0 && value <= INT32_MAX ? (uint32_t)value : 0;
}

/* Linkers move what they discard to address 0, or to one that no code has. */
static bool is_kept(const struct dwarf_index *index, uint64_t start)
{
    return start > 1 && elf_file_is_code(index->debug->file, start);
}

static void add_unit(struct dwarf_index *index, Dwarf_Die *die)
{
    struct unit unit = {*die};
    const size_t before = index->extents.count;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (is_kept(index, start))
            vec_push(&index->extents, (struct span){start, end, count_down((uint32_t)index->units.count)});
        else if (start == 0 && end > unit.discarded_size)
            unit.discarded_size = end;
    }
    if (index->extents.count > before)
        vec_push(&index->units, unit);
}

struct dwarf_index *dwarf_index_create(struct dwarf_file *debug, const struct elf_symbols *symbols)
{
    struct dwarf_index *index = memory_zeroed(1, sizeof *index);
    index->debug = debug;
    index->symbols = symbols;
    Dwarf *dwarf = dwarf_file_begin(debug);
    if (!dwarf)
        return index;
    const struct elf_file *file = debug->file;
    index->sections =
        (struct line_sections){elf_section_bytes(file, elf_file_debug_section(file, "line")),
                               elf_section_bytes(file, elf_file_debug_section(file, "str")),
                               elf_section_bytes(file, elf_file_debug_section(file, "line_str"))};
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    uint8_t type = 0;
    int status = 0;
    while ((status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) == 0)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_unit(index, &die);
    if (status < 0)
        dwarf_file_damaged(debug);
    spans_flatten(&index->extents);
    return index;
}

/* gold gives a discarded function its offset in its section, which may well be the address of other code. */
static bool is_function_kept(const struct dwarf_index *index, const struct unit *unit, struct span range)
{
    if (range.start >= unit->discarded_size || index->symbols->all.count == 0)
        return true;
    const struct binary_symbol *symbol = elf_symbols_at(index->symbols, range.start, NULL);
    return symbol && symbol->start == range.start && symbol->size == range.end - range.start;
}

struct reading {
    const struct dwarf_index *index;
    struct unit *unit;
};

/* Returns the new scope, or NONE for a function that has no code and for all that is inlined there.
 * Scopes are numbered from the outside in, so the innermost has the last word on an address. */
static uint32_t add_scope(void *context, Dwarf_Die *die, bool is_inlined, uint32_t around)
{
    const struct dwarf_index *index = ((struct reading *)context)->index;
    struct unit *unit = ((struct reading *)context)->unit;
    if (is_inlined && around == NONE)
        return NONE;
    const uint32_t caller = is_inlined ? around : NONE;
    const size_t before = unit->extents.count;
    struct span range = {.value = (uint32_t)unit->scopes.count};
    Dwarf_Addr base = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &range.start, &range.end)) > 0;)
        if (is_kept(index, range.start) && (caller != NONE || is_function_kept(index, unit, range)))
            vec_push(&unit->extents, range);
    if (caller == NONE && unit->extents.count == before)
        return NONE;
    vec_push(&unit->scopes, (struct scope){*die, caller});
    return range.value;
}

static void read_unit(struct dwarf_index *index, struct unit *unit)
{
    unit->is_read = true;
    unit->is_go = dwarf_srclang(&unit->die) == DW_LANG_Go;
    Dwarf_Die full;
    /* Without its inlined calls, a unit's lines would be charged to the wrong functions. */
    if (!dwarf_file_full_unit(index->debug, &unit->die, &full))
        return;
    const struct elf_file *file = index->debug->file;
    if (!dwarf_walk_code(&full, file->is_big_endian, add_scope, &(struct reading){index, unit})) {
        dwarf_file_damaged(index->debug);
        vec_free(&unit->extents);
        return;
    }
    spans_flatten(&unit->extents);

    Dwarf_Attribute attribute;
    Dwarf_Word offset = 0;
    if (dwarf_formudata(dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute), &offset) != 0)
        return;
    if (!line_table_read(&unit->lines, file, &index->sections, offset, die_text(&unit->die, DW_AT_comp_dir)))
        dwarf_file_damaged(index->debug);
}

/* GCC gives a lambda's operator() no line, but gives one to the class of its object. */
static uint32_t line_of_class(Dwarf_Die *method)
{
    enum { MOST_QUALIFIERS = 8 };
    Dwarf_Attribute attribute;
    Dwarf_Die die;
    if (!dwarf_formref_die(dwarf_attr_integrate(method, DW_AT_object_pointer, &attribute), &die))
        return 0;
    for (int i = 0; i < MOST_QUALIFIERS; i++) {
        if (!dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &die))
            break;
        if (dwarf_hasattr(&die, DW_AT_decl_line))
            return number_of(dwarf_attr(&die, DW_AT_decl_line, &attribute));
    }
    return 0;
}

static const struct scope *described_scope(const struct dwarf_index *index, struct unit *unit,
                                           uint32_t number)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    struct scope *scope = &unit->scopes.items[number];
    if (scope->name)
        return scope;
    scope->name = "";
    for (size_t i = 0; i < COUNT_OF(names) && !*scope->name; i++)
        scope->name = die_text(&scope->die, names[i]);
    scope->name = without_go_abi(&index->debug->file->texts, scope->name);
    Dwarf_Attribute attribute;
    scope->start_line = number_of(die_attribute(&scope->die, DW_AT_decl_line, &attribute));
    if (!scope->start_line && strcmp(die_text(&scope->die, DW_AT_name), "operator()") == 0)
        scope->start_line = line_of_class(&scope->die);
    scope->call.file = dwarf_attr(&scope->die, DW_AT_call_file, &attribute) ? number_of(&attribute) : NONE;
    scope->call.line = number_of(dwarf_attr(&scope->die, DW_AT_call_line, &attribute));
    scope->call.column = number_of(dwarf_attr(&scope->die, DW_AT_call_column, &attribute));
    return scope;
}

static void add_frame(const struct dwarf_index *index, struct unit *unit, const struct scope *scope,
                      const struct line_row *place, binary_frames *frames)
{
    struct binary_frame frame = {scope->name, "", .start_line = (int32_t)scope->start_line};
    if (place && place->line <= INT32_MAX && place->column <= INT32_MAX) {
        frame.file = line_table_path(&unit->lines, place->file, &index->debug->file->texts);
        frame.line = (int32_t)place->line;
        frame.column = (int32_t)place->column;
    }
    if (*frame.name)
        vec_push(frames, frame);
}

void dwarf_index_frames_at(struct dwarf_index *index, uint64_t address, binary_frames *frames)
{
    const uint32_t found = spans_find(&index->extents, address);
    if (found == NONE)
        return;
    struct unit *unit = &index->units.items[count_down(found)];
    if (!unit->is_read)
        read_unit(index, unit);
    const struct line_row *place = line_table_find(&unit->lines, address);
    struct scope function = {.name = ""};
    for (uint32_t number = spans_find(&unit->extents, address); number != NONE;) {
        const struct scope *scope = described_scope(index, unit, number);
        number = scope->caller;
        if (number == NONE) {
            function = *scope;
        } else {
            add_frame(index, unit, scope, place, frames);
            place = &scope->call;
        }
    }
    if (unit->is_go && !*function.name) {
        frames->count = 0;
        return;
    }
    /* The symbol has the name that callers use, and that of a static C++ function in full.
     * Go's symbols are the exception: its linker respells some. */
    const struct binary_symbol *symbol =
        unit->is_go ? NULL : elf_symbols_at(index->symbols, address, function.name);
    if (symbol)
        function.name = symbol->name;
    if (*function.name)
        add_frame(index, unit, &function, place, frames);
    else
        frames->count = 0;
}

void dwarf_index_free(struct dwarf_index *index)
{
    if (!index)
        return;
    for (size_t i = 0; i < index->units.count; i++) {
        struct unit *unit = &index->units.items[i];
        vec_free(&unit->scopes);
        vec_free(&unit->extents);
        line_table_free(&unit->lines);
    }
    vec_free(&index->units);
    vec_free(&index->extents);
    free(index);
}
