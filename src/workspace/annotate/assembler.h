/* The steps of assembly_create. */
#ifndef PTUI_SRC_WORKSPACE_ANNOTATE_ASSEMBLER_H
#define PTUI_SRC_WORKSPACE_ANNOTATE_ASSEMBLER_H

#include "ptui/analysis/views/sites.h"
#include "ptui/base/idmap.h"
#include "ptui/symbols/disasm/disassembler.h"
#include "ptui/workspace/annotate/instructions.h"

/* A site, as an address in a binary. */
struct spot {
    struct site *site;
    struct binary *binary; /* NULL if it cannot be placed */
    uint64_t address, bias;
    struct binary_symbol symbol; /* without a name, a short stretch from the instruction on */
    const char *trouble;         /* why it cannot be placed */
};

struct spots {
    struct spot *items;
    size_t count;
};

struct opened_binary {
    struct binary *binary;
    struct disassembler *disassembler; /* NULL because of `trouble` */
    const char *trouble;
};

struct assembler {
    struct assembly *assembly;
    struct source_finder *finder;
    bool intel_syntax;
    const struct task *task;
    struct listing listing;
    VEC(struct opened_binary) binaries;
    struct idmap source_of_file, name_of_symbol; /* by the address of a text */
    uint32_t group_count;
    binary_frames frames;
    struct buffer text;
};

/* Returns formatted text that lives as long as the assembly. */
PRINTF_LIKE(2, 3) const char *assembler_format(struct assembler *assembler, const char *format, ...);

/* assembly_spots.c */

/* Returns the disassembler for a binary, opening one for each distinct build. */
struct opened_binary assembler_open(struct assembler *assembler, struct binary *binary);

/* Returns a spot for each site, ordered by function, binary, symbol and address, for the caller to free. */
struct spots spots_locate(struct assembler *assembler, const struct sites *sites);

/* Takes the spots of one function from the front of `spots`. */
struct spots spots_take_function(struct spots *spots);

/* Takes those of one symbol or stretch, or all that cannot be placed, and sets `range` to their code. */
struct spots spots_take_part(struct spots *spots, struct code_range *range);

/* assembly_origins.c */

/* Sets the part's symbol, its instructions' origins and their targets' names, and drops those that are only
 * the host's. */
void part_trace_origins(struct assembler *assembler, struct assembled_function *function,
                        struct code_part *part, struct spots spots);

#endif
