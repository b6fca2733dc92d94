/* The machine code of some functions, instruction by instruction, with its source and its figures. */
#ifndef PTUI_WORKSPACE_ANNOTATE_ASSEMBLY_H
#define PTUI_WORKSPACE_ANNOTATE_ASSEMBLY_H

#include "ptui/workspace/annotate/instructions.h"

/* Where the code and its source are found. */
struct assembly_inputs {
    struct capture *capture;
    struct source_finder *finder;
    bool intel_syntax;
};

/* The assembly holds the result and the capture, and is incomplete if the task
 * was cancelled. */
NEVER_NULL struct assembly *assembly_create(struct assembly_inputs inputs, struct result *result,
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

/* Frees it and releases what it holds. NULL is ignored. */
void assembly_free(struct assembly *assembly);

#endif
