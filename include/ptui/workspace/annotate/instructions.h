/* What an assembly is made of: functions, their parts and their instructions. */
#ifndef PTUI_WORKSPACE_ANNOTATE_INSTRUCTIONS_H
#define PTUI_WORKSPACE_ANNOTATE_INSTRUCTIONS_H

#include "ptui/workspace/annotate/block_source.h"
#include "ptui/workspace/capture.h"

/* Where an instruction comes from. */
struct code_origin {
    const char *function, *file;      /* "" where unknown; the file is trimmed and tidied like a routine's */
    int32_t line;                     /* or 0 */
    const struct source_file *source; /* NULL unless it was found and has that line */
};

struct instruction {
    uint64_t address; /* the file's own, as objdump shows it */
    uint32_t size;
    const char *mnemonic, *operands; /* without the target */
    bool is_known, is_call, is_jump, is_conditional, has_target;
    uint64_t target;
    const char *target_name;      /* "name", "name+0x10" or "name@plt"; or NULL */
    struct code_origin own;       /* in the function that is listed */
    struct code_origin innermost; /* differs from `own` only if `is_inlined` */
    bool is_inlined;
    uint32_t group;                /* in the assembly's groups, or NONE */
    const struct figures *figures; /* NULL without samples */
    const struct routine *callee;  /* the heaviest that it was seen to call; or NULL */
};

/* A function's code within one symbol: its body, an overload, a cold part, or a caller that inlined it. */
struct code_part {
    const char *symbol; /* in full; "" for code that has none */
    const char *binary;
    uint64_t bias; /* a profile's address, minus this, is the file's */
    bool is_host;  /* the symbol is a caller's, and only the inlined instructions are listed */
    uint32_t group;
    struct figures figures;
    VEC(struct instruction) instructions; /* by address */
};

struct assembled_function {
    const struct routine *routine;
    uint32_t group;                   /* the next one is of `unplaced` */
    struct figures figures, unplaced; /* the latter: what is on no instruction, because of `trouble` */
    bool overlaps;       /* its instructions' cums add up to more, as when recursion puts two in one stack */
    const char *trouble; /* the cause and the remedy; or NULL */
    const char *warning; /* why the code or its source may not be what was profiled; or NULL */
    VEC(struct code_part) parts; /* heaviest first */
};

enum assembly_row_kind { ROW_PART, ROW_GAP, ROW_SOURCE, ROW_INLINED, ROW_INSTRUCTION };

struct assembly_row {
    enum assembly_row_kind kind;
    const struct assembled_function *function;
    const struct code_part *part;
    const struct instruction *instruction; /* that it is, or that it stands above */
};

struct assembly {
    struct result *result;
    struct capture *capture;                  /* whose binaries its text may point into */
    VEC(struct assembled_function) functions; /* heaviest first */
    VEC(struct assembly_row) rows;            /* of all of them, in that order */
    struct site_group *groups;
    VEC(struct block_source) sources;
    struct intern strings;
};

#endif
