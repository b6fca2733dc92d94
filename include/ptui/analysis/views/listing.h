/* Figures line by line, and what each line calls. */
#ifndef PTUI_ANALYSIS_VIEWS_LISTING_H
#define PTUI_ANALYSIS_VIEWS_LISTING_H

#include "ptui/analysis/catalog/lining.h"
#include "ptui/analysis/engine/result.h"
#include "ptui/base/idmap.h"
#include "ptui/base/regex.h"

/* Which functions to list: those that match `names` or, if that is NULL, those of `place`. */
struct listing_scope {
    struct regex *names;
    struct place place;            /* its name; lacking that its file; lacking that its package */
    bool one_file;                 /* with a name, only the function of that name in the place's file */
    bool unnamed;                  /* `names` may match code without a name too, by its binary in brackets */
    bool own_code;                 /* instead, every function of the user's */
    bool neighbours;               /* also the other functions of the same files */
    bool only_causes;              /* of a line's calls, only the work that --mine charged to it */
    const struct idmap *shortlist; /* if given, only names with these addresses are of `own_code` */
};

/* Whether the routine is in the scope itself, and not only a neighbour. */
bool listing_scope_holds(const struct listing_scope *scope, const struct routine *routine);

struct listed_call {
    uint32_t line; /* in the listing's lines */
    const struct routine *callee;
    struct figures figures;
};

struct listed_line {
    uint32_t block;
    int32_t number; /* 0 or, from some producers, less where the line is unknown */
    struct figures figures;
    size_t first_call, call_count; /* heaviest first */
    int32_t deleted_number; /* in the base, of a line that a diff shows to be deleted; `number` is then 0 */
};

/* One function's lines in one file; or, for a scope without names, all of that file's. */
struct listed_block {
    const struct routine *routine;
    bool is_neighbour;
    struct figures figures;        /* each sample once */
    int64_t lines_cum;             /* which is more under recursion */
    size_t first_line, line_count; /* by number */
    size_t deleted_count;          /* of the deleted lines, which follow those */
    struct lining lining;          /* of a whole file: its first function's, and moved if any has */
};

struct listing {
    struct figures figures;          /* of the whole scope, each sample once */
    VEC(struct listed_block) blocks; /* those in scope first; heaviest first */
    VEC(struct listed_line) lines;
    VEC(struct listed_call) calls;
    bool is_by_file; /* its scope has no names */
    const struct result *result;
    struct file_lines *file_lines; /* filled in when first asked for */
};

/* Returns what the subject says of its files, in the scope or not. For one thread at a time. */
const struct file_lines *listing_file_lines(const struct listing *listing);

/* Adds up the lines of the scope. What is returned points into `result`, and is incomplete if the task was
 * cancelled. */
struct listing listing_build(const struct result *result, const struct listing_scope *scope,
                             const struct task *task);

/* Lists enough of the user's code to hold its heaviest functions and the line with the most flat.
 * Its only calls are causes. The result must be by function. */
struct listing listing_build_highlights(const struct result *result, const struct task *task);

/* Whether the block's lines add up to more than its cum, as when recursion puts two in one stack. */
static inline bool listed_block_overlaps(const struct listed_block *block)
{
    return !block->figures.before.cum && block->figures.cum > 0 && block->lines_cum > block->figures.cum;
}

void listing_free(struct listing *listing);

#endif
