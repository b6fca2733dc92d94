#include "ptui/symbols/object/binary.h"

#include <string.h>
#include <unistd.h>

#include "binary_parts.h"

static enum binary_form form_of_open_file(int descriptor)
{
    enum { PE_OFFSET_AT = 0x3c, OLDEST_JAVA_VERSION = 45 };
    uint8_t bytes[64];
    const ssize_t size = pread(descriptor, bytes, sizeof bytes, 0);
    if (size < SELFMAG)
        return BINARY_NOT_A_PROGRAM;
    if (memcmp(bytes, ELFMAG, SELFMAG) == 0)
        return BINARY_ELF;
    const struct cursor little = {bytes, (size_t)size, false};
    const struct cursor big = {bytes, (size_t)size, true};
    if ((cursor_number_at(little, 0, 4) | 1) == 0xfeedfacf || (cursor_number_at(big, 0, 4) | 1) == 0xfeedfacf)
        return BINARY_MACH_O;
    /* A universal binary starts as a Java class does, but has a small count where that has its version. */
    if ((cursor_number_at(big, 0, 4) | 1) == 0xcafebabf && cursor_number_at(big, 4, 4) < OLDEST_JAVA_VERSION)
        return BINARY_MACH_O;
    char signature[4];
    if (memcmp(bytes, "MZ", 2) == 0 &&
        pread(descriptor, signature, 4, (off_t)cursor_number_at(little, PE_OFFSET_AT, 4)) == 4 &&
        memcmp(signature, "PE\0", 4) == 0)
        return BINARY_PE;
    return BINARY_NOT_A_PROGRAM;
}

enum binary_form binary_form_of(const char *path)
{
    struct error error;
    const int descriptor = open_regular_file(path, &error);
    if (descriptor < 0)
        return BINARY_NOT_A_PROGRAM;
    const enum binary_form form = form_of_open_file(descriptor);
    close(descriptor);
    return form;
}

/* Returns the binary's own DWARF, or that of its debug file. */
static struct dwarf_file *dwarf_of(struct binary *binary)
{
    struct dwarf_file *attached = binary->debug ? &binary->debug->dwarf : NULL;
    return attached && (attached->is_usable || (attached->fault && !binary->dwarf.is_usable))
               ? attached
               : &binary->dwarf;
}

static void update_facts(struct binary *binary)
{
    const struct dwarf_file *dwarf = dwarf_of(binary);
    binary->facts.has_all_names = binary->file->facts.has_all_names || binary->go ||
                                  (binary->debug && binary->debug->facts.has_all_names);
    binary->facts.has_lines = dwarf->is_usable || binary->go;
    binary->facts.debug_fault = dwarf->fault;
}

struct binary *binary_open(const char *path, struct error *error)
{
    struct elf_file *file = elf_file_open(path, error);
    if (!file)
        return NULL;
    struct binary *binary = memory_zeroed(1, sizeof *binary);
    binary->file = file;
    binary->facts = file->facts;
    binary->go = go_table_open(file);
    dwarf_file_init(&binary->dwarf, file);
    update_facts(binary);
    return binary;
}

/* Texts that were handed out stay valid, since the files hold them. */
static void forget_tables(struct binary *binary)
{
    dwarf_index_free(binary->index);
    binary->index = NULL;
    elf_symbols_free(&binary->symbols);
    binary->has_read_symbols = false;
}

void binary_attach_debug(struct binary *binary, struct binary *debug)
{
    forget_tables(binary);
    /* An earlier debug file is kept behind the new one, for the sake of its texts. */
    struct binary *last = debug;
    while (last->debug)
        last = last->debug;
    last->debug = binary->debug;
    binary->debug = debug;
    update_facts(binary);
}

struct companion binary_missing_companion(const struct binary *binary)
{
    return binary->dwarf.missing;
}

bool binary_offer_companion(struct binary *binary, const char *path)
{
    if (!dwarf_file_offer_shared(&binary->dwarf, path))
        return false;
    forget_tables(binary);
    update_facts(binary);
    return true;
}

const struct binary_facts *binary_facts(const struct binary *binary)
{
    return &binary->facts;
}

static const struct elf_symbols *symbols_of(struct binary *binary)
{
    if (!binary->has_read_symbols)
        elf_symbols_read(&binary->symbols, binary->file, binary->debug ? binary->debug->file : NULL);
    binary->has_read_symbols = true;
    return &binary->symbols;
}

bool binary_symbol_at(struct binary *binary, uint64_t address, struct binary_symbol *symbol)
{
    if (binary->go && go_table_symbol_at(binary->go, address, symbol))
        return true;
    const struct binary_symbol *found = elf_symbols_at(symbols_of(binary), address, NULL);
    if (found)
        *symbol = *found;
    return found != NULL;
}

bool binary_unnamed_function_at(struct binary *binary, uint64_t address, struct binary_symbol *function)
{
    if (!binary->has_read_eh_frame)
        eh_functions_read(&binary->eh_functions, binary->file);
    binary->has_read_eh_frame = true;
    const struct binary_symbol *found = eh_functions_at(&binary->eh_functions, address);
    if (found)
        *function = *found;
    return found != NULL;
}

bool binary_symbol_named(struct binary *binary, const char *name, struct binary_symbol *symbol)
{
    return elf_symbol_named(binary->file, name, symbol) ||
           (binary->debug && elf_symbol_named(binary->debug->file, name, symbol)) ||
           (binary->go && go_table_symbol_named(binary->go, name, symbol));
}

void binary_frames_at(struct binary *binary, uint64_t address, bool wants_lines, binary_frames *frames)
{
    frames->count = 0;
    if (wants_lines) {
        if (!binary->index)
            binary->index = dwarf_index_create(dwarf_of(binary), symbols_of(binary));
        dwarf_index_frames_at(binary->index, address, frames);
        update_facts(binary);
        if (frames->count == 0 && binary->go)
            go_table_frames_at(binary->go, address, frames);
    }
    struct binary_symbol symbol;
    if (frames->count == 0 && binary_symbol_at(binary, address, &symbol))
        vec_push(frames, (struct binary_frame){symbol.name, ""});
}

const uint8_t *binary_code_at(const struct binary *binary, uint64_t address, size_t size)
{
    const struct cursor code = elf_file_bytes_at(binary->file, address);
    return size <= code.left ? code.bytes : NULL;
}

void binary_free(struct binary *binary)
{
    while (binary) {
        struct binary *debug = binary->debug;
        forget_tables(binary);
        eh_functions_free(&binary->eh_functions);
        dwarf_file_end(&binary->dwarf);
        go_table_free(binary->go);
        elf_file_free(binary->file);
        free(binary);
        binary = debug;
    }
}
