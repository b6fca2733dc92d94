/* The machine code of some functions, instruction by instruction, with its source and its figures. */
#ifndef PTUI_WORKSPACE_ANNOTATE_ASSEMBLY_H
#define PTUI_WORKSPACE_ANNOTATE_ASSEMBLY_H

#include "ptui/workspace/annotate/block_source.h"
#include "ptui/workspace/workspace.h"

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
    const char *doubt;   /* why the code or its source may not be what was profiled; or NULL */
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
    VEC(struct assembled_function) functions; /* heaviest first */
    VEC(struct assembly_row) rows;            /* of all of them, in that order */
    struct site_group *groups;
    VEC(struct block_source) sources;
    struct intern strings;
};

/* Uses the workspace's binaries and finder. The assembly holds the result, and is incomplete if the task
 * was cancelled. */
NEVER_NULL struct assembly *assembly_create(struct workspace *workspace, struct result *result,
                                            const struct listing_scope *scope, const struct task *task);

/* Returns the row of the instruction that the one in `from` jumps to or calls; or NONE if it is not listed.
 */
uint32_t assembly_target_row(const struct assembly *assembly, const struct assembly_row *from);

/* Whether the row's instruction is a jump to another of its own part. */
bool assembly_jumps_within(const struct assembly_row *row);

/* Whether the row is worth stopping at: an instruction that is not a negligible part of its function. */
bool assembly_is_hot(const struct assembly_row *row);

/* Adds the instruction as one line, with its target as objdump writes it. */
void instruction_describe(struct buffer *out, const struct instruction *instruction);

/* Frees it and releases its result. NULL is ignored. */
void assembly_free(struct assembly *assembly);

#endif
