/* One file of a selection, line by line: its text where it is found, and its figures. Where it is not, what
 * leads to the selection comes first. */
#ifndef PTUI_WORKSPACE_ANNOTATE_ANNOTATION_H
#define PTUI_WORKSPACE_ANNOTATE_ANNOTATION_H

#include "ptui/analysis/views/leads.h"
#include "ptui/workspace/annotate/block_source.h"

struct annotated_line {
    int32_t number;
    const struct listed_line *listed; /* NULL for a line without samples */
    bool is_own;                      /* its figures are the selection's, not a neighbour's */

    /* With a diff. A row of the base's text has the negative of its `base_number` for a number. */
    int32_t base_number; /* or 0 */
    enum line_change change;
    bool is_old_text; /* it is a deleted line, or what the changed one below it was */

    /* A lead or a heading has a number below that of any line. */
    const struct lead *lead;
    const struct source_file *lead_file; /* or NULL */
    bool is_heading; /* of its lead's kind; without a lead, of the selection's own lines */
};

struct annotation {
    struct result *result;
    struct listing listing;
    size_t file_count;                /* that the selection has lines in: the listing's first blocks */
    const struct listed_block *block; /* of the file that is open; NULL if there is none */
    struct block_source source;
    const char
        *path; /* of that file, from the current directory if it lies there; as recorded if not found */
    VEC(struct annotated_line) lines; /* all of the file's; without it, those with figures */
    size_t hottest;                   /* or the heaviest lead, where that says more */
    struct leads leads;
    VEC(struct source_file *) lead_files;
    bool leads_to_source; /* some lead is a place in the user's source */
};

/* Opens `file` if the place has lines there, else its heaviest file. The annotation holds the result. */
struct annotation *annotation_create(struct result *result, struct source_finder *finder,
                                     const struct place *place, const char *file, const struct task *task);

/* Whether the line is worth stopping at: the selection's own, and not a negligible part of it. */
bool annotation_is_hot(const struct annotation *annotation, size_t line);

/* Frees it and releases its result. NULL is ignored. */
void annotation_free(struct annotation *annotation);

#endif
