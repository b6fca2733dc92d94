/* One ELF file whose headers have been checked against its size. */
#ifndef PTUI_SRC_SYMBOLS_OBJECT_ELF_FILE_H
#define PTUI_SRC_SYMBOLS_OBJECT_ELF_FILE_H

#include <gelf.h>

#include "ptui/base/arena.h"
#include "ptui/base/cursor.h"
#include "ptui/base/error.h"
#include "ptui/symbols/object/records.h"
#include "spans.h"

struct elf_section {
    const char *name;
    Elf_Scn *handle;
    GElf_Shdr header;
};

struct elf_file {
    int descriptor;
    uint64_t size;
    Elf *elf;
    bool is_big_endian;
    struct binary_facts facts; /* of this file alone, and without what its Go table adds */
    VEC(struct elf_section) sections;
    VEC(struct binary_segment) segments;
    uint8_t **segment_bytes; /* each is read when first needed */
    span_vec code;           /* the addresses of instructions */
    struct arena texts;
};

/* Returns a descriptor, or -1 with the cause. Opens nothing but a regular file. */
int open_regular_file(const char *path, struct error *error);

/* Reads the headers. NULL, with the cause, unless they are sound. */
struct elf_file *elf_file_open(const char *path, struct error *error);

/* Returns NULL if there is no such section, or if its bytes were left in another file. */
const struct elf_section *elf_file_section(const struct elf_file *file, const char *name);

/* The same for DWARF's sections: "line" finds .debug_line or .zdebug_line. */
const struct elf_section *elf_file_debug_section(const struct elf_file *file, const char *name);

/* Returns the bytes of `section`, which may be NULL. */
struct cursor elf_section_bytes(const struct elf_file *file, const struct elf_section *section);

/* Returns the bytes from `address` to the end of its segment; none if the file does not hold them. */
struct cursor elf_file_bytes_at(const struct elf_file *file, uint64_t address);

static inline bool elf_file_is_code(const struct elf_file *file, uint64_t address)
{
    return spans_find(&file->code, address) != NONE;
}

/* NULL passes. */
void elf_file_free(struct elf_file *file);

#endif
