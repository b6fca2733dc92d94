/* What the two forms of --list share. */
#ifndef PTUI_SRC_REPORT_LIST_H
#define PTUI_SRC_REPORT_LIST_H

#include "ptui/workspace/annotate/block_source.h"
#include "writers.h"

enum { MARGIN_LINES = 5 };

/* Writes a line of source, which may be NULL, and its end. Tabs are the only controls that stay. */
static inline void list_write_source(FILE *out, const char *text)
{
    struct buffer piece = {0};
    for (size_t length; text && *text; text += length + (text[length] == '\t')) {
        length = strcspn(text, "\t");
        buffer_cut(&piece, 0);
        buffer_add_bytes(&piece, text, length);
        utf8_print(out, piece.bytes);
        fputs(text[length] ? "\t" : "", out);
    }
    fputc('\n', out);
    buffer_free(&piece);
}

/* Both write the lines of a block that has a diff. */
void list_compared_as_text(const struct report *report, const struct listing *listing,
                           const struct listed_block *block, const struct block_source *source);
void list_compared_as_json(struct json *json, const struct report *report, const struct listing *listing,
                           const struct listed_block *block, const struct block_source *source);

#endif
