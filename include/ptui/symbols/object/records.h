/* What the readers of ELF, DWARF and Go's table say of a binary. */
#ifndef PTUI_SYMBOLS_OBJECT_RECORDS_H
#define PTUI_SYMBOLS_OBJECT_RECORDS_H

#include <stdbool.h>

#include "ptui/base/vec.h"

struct binary_segment {
    uint64_t address, offset, file_size, memory_size;
    bool is_executable;
};

struct binary_facts {
    const char *path;
    const char *build_id;    /* GNU's, in lower-case hex; or "" */
    const char *go_build_id; /* or "" */
    const char *debug_link;  /* a file name, or "" */
    uint32_t debug_link_crc;
    uint16_t machine, type;                /* EM_X86_64 and ET_DYN, say */
    const char *machine_name;              /* "x86-64", say */
    const struct binary_segment *segments; /* those that are loaded */
    size_t segment_count;
    bool has_code;           /* a separate debug file has none */
    bool has_all_names;      /* a full symbol table or Go's, not the exported names alone */
    bool has_lines;          /* DWARF or Go's table */
    const char *debug_fault; /* why its debug information cannot be read; or NULL */
};

struct binary_symbol {
    const char *name;
    uint64_t start, size;
};

struct binary_frame {
    const char *name;                 /* never NULL or empty */
    const char *file;                 /* or "" */
    int32_t line, column, start_line; /* 0 where unknown */
};

typedef VEC(struct binary_frame) binary_frames;

/* The file into which dwz has moved what several files' debug information had in common. */
struct companion {
    const char *name; /* NULL if there is none */
    const char *id;   /* in hex: its build id, or the checksum of DWARF 5 */
};

#endif
