/* Which line of a file's old text has become which line of its new text. */
#ifndef PTUI_SOURCE_DIFF_H
#define PTUI_SOURCE_DIFF_H

#include "ptui/source/file.h"

enum line_change { LINE_SAME, LINE_CHANGED, LINE_ADDED, LINE_DELETED };

/* Lines are paired one to one. A block that has moved is paired too, so the numbers need not rise. */
struct source_diff {
    struct source_file *base, *subject;
    int32_t *line_of;      /* by the base's line: the subject's, or 0 if it was deleted */
    int32_t *base_line_of; /* by the subject's line: the base's, or 0 if it was added */
};

/* Pairs equal lines, whatever their white space, and then lines that are much alike. The time is
 * proportional to the length of the files, which the diff shares. */
struct source_diff source_diff_compute(struct source_file *base, struct source_file *subject);

/* Returns what has happened to a line that the subject has. */
enum line_change source_diff_change(const struct source_diff *diff, int32_t line);

/* Leaves the diff empty. */
void source_diff_free(struct source_diff *diff);

#endif
