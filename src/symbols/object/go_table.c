/* The layouts are those of pcHeader, moduledata, _func and inlinedCall in Go's runtime package. */
#include "go_table.h"

#include "elf_relocations.h"
#include "ptui/base/text.h"

#define MAGIC_1_18 0xfffffff0U
#define MAGIC_1_20 0xfffffff1U

/* In words. */
enum { HEADER_COUNT, HEADER_NAMES = 3, HEADER_UNITS, HEADER_FILES, HEADER_VALUES, HEADER_FUNCTIONS };
enum { MODULE_NAMES = 1, MODULE_MIN_PC = 20, MODULE_TEXT = 22, MODULE_DATA_1_18 = 38, MODULE_DATA_1_20 = 40 };

/* In bytes. */
enum {
    FUNCTION_NAME = 4,
    FUNCTION_STACK_SIZES = 16,
    FUNCTION_FILES = 20,
    FUNCTION_LINES = 24,
    FUNCTION_TABLE_COUNT = 28,
    FUNCTION_UNIT = 32,
    FUNCTION_START_LINE = 36,
};

enum { INLINE_INDEX_TABLE = 2, INLINE_TREE_DATA = 3, MOST_INLINED = 1000 };

struct go_table {
    const struct elf_file *file;
    bool is_1_20;
    size_t word_size;
    uint64_t instruction_size, count;
    uint64_t address, names_address;
    uint64_t text, function_data; /* what the offsets of code and of inline trees count from */
    struct cursor names, units, files, values, functions;
};

struct go_function {
    struct cursor record;
    struct binary_symbol symbol;
};

static uint32_t field(struct cursor record, uint64_t offset)
{
    return (uint32_t)cursor_number_at(record, offset, 4);
}

static uint64_t header_word(const struct go_table *table, struct cursor header, size_t index)
{
    return cursor_number_at(header, 8 + index * table->word_size, table->word_size);
}

static bool read_header(struct go_table *table, struct cursor header, uint64_t address)
{
    const uint32_t magic = field(header, 0);
    if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || cursor_number_at(header, 4, 2) != 0)
        return false;
    table->is_1_20 = magic == MAGIC_1_20;
    table->instruction_size = cursor_number_at(header, 6, 1);
    table->word_size = cursor_number_at(header, 7, 1);
    if (table->instruction_size == 0 || (table->word_size != 4 && table->word_size != 8))
        return false;
    table->address = address;
    table->names_address = address + header_word(table, header, HEADER_NAMES);
    table->count = header_word(table, header, HEADER_COUNT);
    table->names = cursor_after(header, header_word(table, header, HEADER_NAMES));
    table->units = cursor_after(header, header_word(table, header, HEADER_UNITS));
    table->files = cursor_after(header, header_word(table, header, HEADER_FILES));
    table->values = cursor_after(header, header_word(table, header, HEADER_VALUES));
    table->functions = cursor_after(header, header_word(table, header, HEADER_FUNCTIONS));
    return table->count > 0 && table->count < table->functions.left / 8 &&
           table->names.left > table->units.left && table->units.left > table->files.left &&
           table->files.left > table->values.left && table->values.left > table->functions.left;
}

/* Some linkers leave a pointer blank in the file, for the loader to fill in. */
static uint64_t module_word(const struct go_table *table, const elf_relocations *relocations, uint64_t module,
                            size_t index)
{
    const uint64_t address = module + index * table->word_size;
    const struct elf_relocation *relocation = elf_relocation_at(relocations, address);
    if (relocation && !*relocation->symbol)
        return relocation->addend;
    return cursor_number_at(elf_file_bytes_at(table->file, address), 0, table->word_size);
}

/* This word moves between releases that share a magic number. From Go 1.26 on it points into the table's own
 * section, and the next word is that section's end. */
static uint64_t find_function_data(const struct go_table *table, const elf_relocations *relocations,
                                   uint64_t module)
{
    enum { MOST_MOVED = 16 };
    if (!table->is_1_20)
        return module_word(table, relocations, module, MODULE_DATA_1_18);
    const struct elf_section *section = elf_file_section(table->file, ".gopclntab");
    for (size_t index = MODULE_DATA_1_20; section && index < MODULE_DATA_1_20 + MOST_MOVED; index++) {
        const uint64_t data = module_word(table, relocations, module, index);
        const uint64_t end = module_word(table, relocations, module, index + 1);
        if (end == section->header.sh_addr + section->header.sh_size && data > table->address && data < end)
            return data;
    }
    return module_word(table, relocations, module, MODULE_DATA_1_20);
}

static bool read_module(struct go_table *table, const elf_relocations *relocations, uint64_t module)
{
    if (module_word(table, relocations, module, MODULE_NAMES) != table->names_address)
        return false;
    table->text = module_word(table, relocations, module, MODULE_TEXT);
    table->function_data = find_function_data(table, relocations, module);
    return elf_file_is_code(table->file, table->text) &&
           module_word(table, relocations, module, MODULE_MIN_PC) == table->text + field(table->functions, 0);
}

/* The runtime's record of the module has no name in a stripped file, but starts with the table's address. */
static bool find_module(struct go_table *table, const elf_relocations *relocations)
{
    for (size_t i = 0; i < relocations->count; i++)
        if (relocations->items[i].addend == table->address &&
            read_module(table, relocations, relocations->items[i].address))
            return true;
    for (size_t i = table->file->segments.count; i-- > 0;) {
        const uint64_t start = table->file->segments.items[i].address;
        struct cursor data = elf_file_bytes_at(table->file, start);
        for (uint64_t address = start; data.left > 0; address += table->word_size)
            if (cursor_number(&data, table->word_size) == table->address &&
                read_module(table, relocations, address))
                return true;
    }
    return false;
}

static bool find_table(struct go_table *table, const elf_relocations *relocations)
{
    enum { MOST_TRIES = 16 };
    static const char *const sections[] = {".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro"};
    int tries = 0;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const struct elf_section *section = elf_file_section(table->file, sections[i]);
        if (!section)
            continue;
        /* The system's linker merges the table of a position-independent program with other data. */
        const uint64_t start = section->header.sh_addr;
        const struct cursor data = elf_file_bytes_at(table->file, start);
        for (uint64_t at = 0; at < section->header.sh_size && at < data.left; at += 4)
            if (read_header(table, cursor_after(data, at), start + at) && tries++ < MOST_TRIES &&
                find_module(table, relocations))
                return true;
    }
    return false;
}

struct go_table *go_table_open(const struct elf_file *file)
{
    if (!*file->facts.go_build_id && !elf_file_section(file, ".gopclntab") &&
        !elf_file_section(file, ".go.buildinfo"))
        return NULL;
    struct go_table *table = memory_zeroed(1, sizeof *table);
    table->file = file;
    elf_relocations relocations = elf_file_relocations(file);
    const bool found = find_table(table, &relocations);
    vec_free(&relocations);
    if (found)
        return table;
    free(table);
    return NULL;
}

/* Returns "" unless a whole text starts at `offset`. */
static const char *text_at(struct cursor texts, uint32_t offset)
{
    if (offset >= texts.left || (offset > 0 && texts.bytes[offset - 1] != 0) ||
        !memchr(texts.bytes + offset, 0, texts.left - offset))
        return "";
    return (const char *)texts.bytes + offset;
}

struct run {
    uint64_t end;  /* from the start of the function */
    int32_t value; /* -1 for none */
};

/* Reads a table of values by address, up to the run that holds `offset` or else to its end. */
static struct run run_at(const struct go_table *table, uint32_t values, uint64_t offset)
{
    struct cursor steps = cursor_after(table->values, values ? values : UINT64_MAX);
    uint64_t end = 0;
    for (uint32_t value = UINT32_MAX;;) {
        const uint32_t change = (uint32_t)cursor_varint(&steps, false);
        if (change == 0 && end > 0)
            break;
        value += (change >> 1) ^ -(change & 1); /* the sign is in the lowest bit */
        end += (uint32_t)cursor_varint(&steps, false) * table->instruction_size;
        if (steps.overran)
            return (struct run){0, -1};
        if (offset < end)
            return (struct run){end, (int32_t)value};
    }
    return (struct run){end, -1};
}

/* The list of functions has two fields for each: where its code starts, and where its record does. */
static uint32_t start_numbered(const struct go_table *table, uint64_t index)
{
    return field(table->functions, index * 8);
}

static struct cursor record_numbered(const struct go_table *table, uint64_t index)
{
    return cursor_after(table->functions, field(table->functions, index * 8 + 4));
}

/* The size comes from a table that covers just the instructions, so padding and C code get no name. */
static struct go_function function_numbered(const struct go_table *table, uint64_t index)
{
    const struct cursor record = record_numbered(table, index);
    return (struct go_function){record,
                                {text_at(table->names, field(record, FUNCTION_NAME)),
                                 table->text + start_numbered(table, index),
                                 run_at(table, field(record, FUNCTION_STACK_SIZES), UINT64_MAX).end}};
}

static bool find_function(const struct go_table *table, uint64_t address, struct go_function *function)
{
    if (address < table->text || address - table->text >= start_numbered(table, table->count))
        return false;
    uint64_t low = 0;
    for (uint64_t high = table->count; high - low > 1;) {
        const uint64_t middle = low + (high - low) / 2;
        if (start_numbered(table, middle) <= address - table->text)
            low = middle;
        else
            high = middle;
    }
    *function = function_numbered(table, low);
    return *function->symbol.name && address >= function->symbol.start &&
           address - function->symbol.start < function->symbol.size;
}

bool go_table_symbol_at(const struct go_table *table, uint64_t address, struct binary_symbol *symbol)
{
    struct go_function function;
    if (!find_function(table, address, &function))
        return false;
    *symbol = function.symbol;
    return true;
}

bool go_table_symbol_named(const struct go_table *table, const char *name, struct binary_symbol *symbol)
{
    for (uint64_t i = 0; i < table->count; i++) {
        const struct cursor record = record_numbered(table, i);
        if (*name && text_equal(text_at(table->names, field(record, FUNCTION_NAME)), name)) {
            *symbol = function_numbered(table, i).symbol;
            return true;
        }
    }
    return false;
}

static struct binary_frame place_at(const struct go_table *table, struct cursor record, uint64_t offset)
{
    const int32_t file = run_at(table, field(record, FUNCTION_FILES), offset).value;
    const int32_t line = run_at(table, field(record, FUNCTION_LINES), offset).value;
    const uint64_t entry = ((uint64_t)field(record, FUNCTION_UNIT) + (uint32_t)file) * 4;
    if (file < 0 || line < 0 || entry >= table->units.left)
        return (struct binary_frame){.file = ""};
    return (struct binary_frame){.file = text_at(table->files, field(table->units, entry)), .line = line};
}

/* Adds the frames that are inlined at `*offset`, and moves that to the outermost call among them. */
static bool add_inlined(const struct go_table *table, const struct go_function *function, uint64_t *offset,
                        binary_frames *frames)
{
    const struct cursor record = function->record;
    const uint64_t fixed_size = table->is_1_20 ? 44 : 40;
    const uint64_t table_count = field(record, FUNCTION_TABLE_COUNT);
    if (table_count <= INLINE_INDEX_TABLE || cursor_number_at(record, fixed_size - 1, 1) <= INLINE_TREE_DATA)
        return true;
    const uint32_t indexes = field(record, fixed_size + (uint64_t)INLINE_INDEX_TABLE * 4);
    const uint32_t tree_offset = field(record, fixed_size + (table_count + INLINE_TREE_DATA) * 4);
    const struct cursor tree = elf_file_bytes_at(table->file, table->function_data + tree_offset);
    const uint64_t call_size = table->is_1_20 ? 16 : 20;
    for (int32_t index, inner = INT32_MAX; (index = run_at(table, indexes, *offset).value) >= 0;
         inner = index) {
        struct cursor call = cursor_after(tree, (uint64_t)index * call_size + (table->is_1_20 ? 4 : 12));
        struct binary_frame frame = place_at(table, record, *offset);
        frame.name = text_at(table->names, (uint32_t)cursor_number(&call, 4));
        *offset = cursor_number(&call, 4);
        frame.start_line = table->is_1_20 ? (int32_t)cursor_number(&call, 4) : 0;
        if (call.overran || !*frame.name || *offset >= function->symbol.size || index >= inner ||
            frames->count >= MOST_INLINED)
            return false;
        vec_push(frames, frame);
    }
    return true;
}

void go_table_frames_at(const struct go_table *table, uint64_t address, binary_frames *frames)
{
    struct go_function function;
    if (!find_function(table, address, &function))
        return;
    uint64_t offset = address - function.symbol.start;
    /* If the inlined calls make no sense, the line may be another function's: give none. */
    struct binary_frame frame = {.file = ""};
    if (add_inlined(table, &function, &offset, frames))
        frame = place_at(table, function.record, offset);
    else
        frames->count = 0;
    frame.name = function.symbol.name;
    frame.start_line = table->is_1_20 ? (int32_t)field(function.record, FUNCTION_START_LINE) : 0;
    vec_push(frames, frame);
}

bool go_table_frame_at(const struct go_table *table, uint64_t address, struct go_frame *frame)
{
    enum { FLAGS_1_18 = 37, FLAGS_1_20 = 41, TOP_FRAME = 1, WRITES_SP = 2 };
    struct go_function function;
    if (!find_function(table, address, &function))
        return false;
    const uint64_t flags = cursor_number_at(function.record, table->is_1_20 ? FLAGS_1_20 : FLAGS_1_18, 1);
    const struct run run =
        run_at(table, field(function.record, FUNCTION_STACK_SIZES), address - function.symbol.start);
    *frame = (struct go_frame){function.symbol.name, run.value, (flags & TOP_FRAME) != 0,
                               (flags & WRITES_SP) != 0};
    return run.value >= 0;
}

void go_table_free(struct go_table *table)
{
    free(table);
}
