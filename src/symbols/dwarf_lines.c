#include "dwarf_lines.h"

#include <dwarf.h>

/* The state machine of section 6.2 of the DWARF standard. */
struct machine {
    struct line_table *table;
    const struct elf_file *file;
    struct cursor program, operand_counts;
    unsigned instruction_size, line_range, first_special;
    int line_base;
    struct line_row row;
    size_t first_row; /* of the sequence being read */
};

static bool read_header(struct machine *machine, struct cursor bytes)
{
    uint64_t length = cursor_number(&bytes, 4);
    const size_t offset_size = length == UINT32_MAX ? 8 : 4;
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
    machine->operand_counts = header;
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

void line_table_read(struct line_table *table, const struct elf_file *file, struct cursor bytes)
{
    struct machine machine = {table, file, .row = {.file = 1, .line = 1}};
    if (!read_header(&machine, bytes))
        return;
    while (machine.program.left > 0) {
        const unsigned opcode = (unsigned)cursor_number(&machine.program, 1);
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
    vec_free(&table->rows);
    vec_free(&table->sequences);
    vec_free(&table->extents);
}
