/* A file's two texts as one, with the figures of a listing beside them. */
#ifndef PTUI_WORKSPACE_ANNOTATE_COMPARED_LINES_H
#define PTUI_WORKSPACE_ANNOTATE_COMPARED_LINES_H

#include "ptui/analysis/views/listing.h"
#include "ptui/source/diff.h"

struct compared_line {
    int32_t number, base_number; /* 0 on the side that lacks it */
    enum line_change change;
    const struct listed_line *listed; /* or NULL */
};

typedef VEC(struct compared_line) compared_lines;

/* Returns every line of the block's diff, which it must have: the subject's in order, and each deleted one
 * after the line that it followed. The block's lines that are outside the text come first or last. */
compared_lines compared_lines_of(const struct listing *listing, const struct listed_block *block);

/* Returns the character that marks a change in the margin. */
static inline char line_change_mark(enum line_change change)
{
    return (char)(change == LINE_ADDED     ? '+'
                  : change == LINE_DELETED ? '-'
                  : change == LINE_CHANGED ? '!'
                                           : ' ');
}

#endif
