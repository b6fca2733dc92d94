/* What a profile says of each source file, whatever the filters: its functions, and lines that they ran. */
#ifndef PTUI_ANALYSIS_CATALOG_FILE_LINES_H
#define PTUI_ANALYSIS_CATALOG_FILE_LINES_H

#include "ptui/analysis/catalog/routine.h"

struct routine_table;

enum { MOST_SEEN_LINES = 32 };

struct seen_function {
    const struct routine *routine;
    int32_t lines[MOST_SEEN_LINES]; /* some of them: each once, in no order */
    size_t line_count;
};

struct seen_file {
    const struct seen_function *functions;
    size_t count;
};

struct file_lines {
    bool is_built;
    VEC(struct seen_function) functions;
    VEC(struct seen_file) files; /* by name */
};

/* Fills in the files of the subject or of the base, unless that has been done. They point into `table`. */
void file_lines_build(struct file_lines *lines, const struct routine_table *table, bool of_base);

/* Returns the file of that name, which has no functions if the profile does not know it. */
struct seen_file file_lines_find(const struct file_lines *lines, const char *file);

/* Returns the routine's entry, or NULL. */
const struct seen_function *seen_file_find(struct seen_file file, const struct routine *routine);

void file_lines_free(struct file_lines *lines);

#endif
