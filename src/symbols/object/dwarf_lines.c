#include "dwarf_lines.h"

#include <dwarf.h>

#include "dwarf_walk.h"
#include "ptui/base/text.h"

/* The state machine of section 6.2 of the DWARF standard. */
struct machine {
    struct line_table *table;
    const struct elf_file *file;
    const struct line_sections *sections;
    struct form_sizes sizes;
    struct cursor program, operand_counts;
    unsigned instruction_size, line_range, first_special;
    int line_base;
    struct line_row row;
    size_t first_row; /* of the sequence being read */
};

/* Before DWARF 5, the lists count from 1 and end at an empty name. */
static void read_old_files(struct line_table *table, struct cursor *header)
{
    vec_push(&table->directories, (struct line_file){""});
    for (const char *name; *(name = cursor_text(header)) != '\0';)
        vec_push(&table->directories, (struct line_file){name});
    vec_push(&table->files, (struct line_file){""});
    for (const char *name; *(name = cursor_text(header)) != '\0';) {
        vec_push(&table->files, (struct line_file){name, cursor_varint(header, false)});
        cursor_varint(header, false); /* its time */
        cursor_varint(header, false); /* its size */
    }
}

static const char *read_name(const struct machine *machine, struct cursor value, uint64_t form)
{
    if (form == DW_FORM_strp || form == DW_FORM_line_strp)
        value =
            cursor_after(form == DW_FORM_strp ? machine->sections->strings : machine->sections->line_strings,
                         cursor_number(&value, machine->sizes.offset));
    else if (form != DW_FORM_string)
        return "";
    return cursor_text(&value);
}

static void read_files(const struct machine *machine, struct cursor *header, line_files *files)
{
    struct {
        uint64_t meaning, form;
    } fields[UINT8_MAX];
    const uint8_t field_count = cursor_byte(header);
    for (size_t i = 0; i < field_count; i++) {
        fields[i].meaning = cursor_varint(header, false);
        fields[i].form = cursor_varint(header, false);
    }
    uint64_t count = cursor_varint(header, false);
    for (header->overran |= count > header->left; count > 0 && !header->overran; count--) {
        struct line_file file = {""};
        for (size_t i = 0; i < field_count; i++) {
            struct cursor value = *header;
            skip_form(header, fields[i].form, machine->sizes);
            if (fields[i].meaning == DW_LNCT_path)
                file.name = read_name(machine, value, fields[i].form);
            else if (fields[i].meaning == DW_LNCT_directory_index && fields[i].form == DW_FORM_udata)
                file.directory = cursor_varint(&value, false);
            else if (fields[i].meaning == DW_LNCT_directory_index)
                file.directory = cursor_number(&value, value.left - header->left);
        }
        vec_push(files, file);
    }
}

static bool read_header(struct machine *machine, struct cursor bytes)
{
    uint64_t length = cursor_number(&bytes, 4);
    const uint8_t offset_size = length == UINT32_MAX ? 8 : 4;
    if (offset_size == 8)
        length = cursor_number(&bytes, 8);
    struct cursor unit = cursor_take(&bytes, length);
    const uint64_t version = cursor_number(&unit, 2);
    unit = cursor_after(unit, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    const uint64_t header_size = cursor_number(&unit, offset_size);
    struct cursor header = cursor_take(&unit, header_size);
    machine->instruction_size = (unsigned)cursor_number(&header, 1);
    header = cursor_after(header, version >= 4 ? 2 : 1); /* operations per instruction, and is_stmt */
    const int base = (int)cursor_number(&header, 1);
    machine->line_base = base < 128 ? base : base - 256;
    machine->line_range = (unsigned)cursor_number(&header, 1);
    machine->first_special = (unsigned)cursor_number(&header, 1);
    machine->operand_counts = cursor_take(&header, (uint64_t)machine->first_special - 1);
    machine->sizes.offset = offset_size;
    if (version < 5) {
        read_old_files(machine->table, &header);
    } else {
        read_files(machine, &header, &machine->table->directories);
        read_files(machine, &header, &machine->table->files);
    }
    machine->program = unit;
    return version >= 2 && version <= 5 && !header.overran && machine->line_range > 0;
}

static void add_row(struct machine *machine)
{
    struct line_table *table = machine->table;
    if (table->rows.count > machine->first_row && vec_last(&table->rows).address == machine->row.address)
        table->rows.count--;
    vec_push(&table->rows, machine->row);
}

static void end_sequence(struct machine *machine)
{
    struct line_table *table = machine->table;
    const uint64_t start =
        table->rows.count > machine->first_row ? table->rows.items[machine->first_row].address : 0;
    if (start != 0 && elf_file_is_code(machine->file, start)) {
        vec_push(&table->extents,
                 (struct span){start, machine->row.address, (uint32_t)table->sequences.count});
        vec_push(&table->sequences, (struct line_sequence){machine->first_row, table->rows.count});
        machine->first_row = table->rows.count;
    }
    table->rows.count = machine->first_row;
    machine->row = (struct line_row){.file = 1, .line = 1};
}

static void run_extended(struct machine *machine)
{
    const uint64_t size = cursor_varint(&machine->program, false);
    struct cursor operands = cursor_take(&machine->program, size);
    const uint64_t opcode = cursor_number(&operands, 1);
    if (opcode == DW_LNE_end_sequence)
        end_sequence(machine);
    else if (opcode == DW_LNE_set_address)
        machine->row.address = cursor_number(&operands, operands.left);
}

static void run_standard(struct machine *machine, unsigned opcode)
{
    struct cursor *program = &machine->program;
    struct line_row *row = &machine->row;
    switch (opcode) {
    case DW_LNS_copy:
        add_row(machine);
        break;
    case DW_LNS_advance_pc:
        row->address += cursor_varint(program, false) * machine->instruction_size;
        break;
    case DW_LNS_advance_line:
        row->line += (uint32_t)cursor_varint(program, true);
        break;
    case DW_LNS_set_file:
        row->file = (uint32_t)cursor_varint(program, false);
        break;
    case DW_LNS_set_column:
        row->column = (uint32_t)cursor_varint(program, false);
        break;
    case DW_LNS_const_add_pc:
        row->address +=
            (uint64_t)((255 - machine->first_special) / machine->line_range) * machine->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        row->address += cursor_number(program, 2);
        break;
    default:
        for (uint64_t count = cursor_number_at(machine->operand_counts, opcode - 1, 1); count > 0; count--)
            cursor_varint(program, false);
    }
}

bool line_table_read(struct line_table *table, const struct elf_file *file,
                     const struct line_sections *sections, uint64_t offset, const char *directory)
{
    struct machine machine = {table, file, sections, .row = {.file = 1, .line = 1}};
    if (!read_header(&machine, cursor_after(sections->lines, offset)))
        return false;
    if (table->directories.count > 0 && table->directories.items[0].name[0] != '/' && *directory)
        table->directories.items[0].name = directory;
    while (machine.program.left > 0) {
        const unsigned opcode = cursor_byte(&machine.program);
        if (opcode == 0) {
            run_extended(&machine);
        } else if (opcode < machine.first_special) {
            run_standard(&machine, opcode);
        } else {
            const unsigned special = opcode - machine.first_special;
            machine.row.address += (uint64_t)(special / machine.line_range) * machine.instruction_size;
            machine.row.line += (uint32_t)(machine.line_base + (int)(special % machine.line_range));
            add_row(&machine);
        }
    }
    spans_flatten(&table->extents);
    return !machine.program.overran;
}

static void add_to_path(struct buffer *path, const char *part)
{
    if (part[0] == '/')
        buffer_cut(path, 0);
    if (*part && !text_equal(part, "."))
        buffer_join(path, text_ends(buffer_text(path), "/") ? "" : "/", part);
}

const char *line_table_path(struct line_table *table, uint32_t file, struct arena *texts)
{
    struct line_file *entry = file < table->files.count ? &table->files.items[file] : NULL;
    if (!entry || !*entry->name || entry->directory >= table->directories.count)
        return "";
    if (!entry->path) {
        struct buffer path = {0};
        add_to_path(&path, table->directories.items[0].name);
        if (entry->directory > 0)
            add_to_path(&path, table->directories.items[entry->directory].name);
        add_to_path(&path, entry->name);
        entry->path = arena_text(texts, buffer_text(&path));
        buffer_free(&path);
    }
    return entry->path;
}

const struct line_row *line_table_find(const struct line_table *table, uint64_t address)
{
    const uint32_t sequence = spans_find(&table->extents, address);
    if (sequence == NONE)
        return NULL;
    size_t low = table->sequences.items[sequence].first;
    for (size_t high = table->sequences.items[sequence].end; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (table->rows.items[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    return &table->rows.items[low];
}

void line_table_free(struct line_table *table)
{
    vec_free(&table->directories);
    vec_free(&table->files);
    vec_free(&table->rows);
    vec_free(&table->sequences);
    vec_free(&table->extents);
}
