/* Markdown in which any text stays text. A backslash is not enough for that: forges look for @names, #123 and
 * commit ids after rendering, everywhere but in code. So whatever is no plain word is set as code. */
#ifndef PTUI_SRC_REPORT_MARKDOWN_MARKUP_H
#define PTUI_SRC_REPORT_MARKDOWN_MARKUP_H

#include "ptui/base/buffer.h"
#include "ptui/base/vec.h"

/* Adds `text` with its controls made visible. Past `most` characters, its middle is left out. */
void markup_add_visible(struct buffer *out, const char *text, size_t most);

/* Adds a name as code. */
void markup_add_code(struct buffer *out, const char *text);

/* Adds sentences that may have names in them. */
void markup_add_prose(struct buffer *out, const char *text);

/* Adds a block of code. `lines` are visible already, and each ends in a line feed. */
void markup_add_block(struct buffer *out, const char *language, const char *lines);

/* Cells, row by row, of which the first row is the heading. */
struct grid {
    const char *alignments; /* 'l' or 'r' for each column */
    VEC(char *) cells;
};

/* Adds a cell. In a table it is Markdown, and in columns visible text. */
void grid_add(struct grid *grid, const char *cell);
void grid_add_all(struct grid *grid, const char *const *cells, size_t count);

/* Adds the grid as a table whose columns line up unrendered too. */
void markup_add_table(struct buffer *out, const struct grid *grid);

/* Adds the grid as plain lines, for a block of code. */
void markup_add_columns(struct buffer *out, const struct grid *grid);

void grid_free(struct grid *grid);

#endif
