/* A stream as lines of text. A line is not copied: it lies in the stream's window. */
#ifndef PTUI_IO_LINES_H
#define PTUI_IO_LINES_H

#include "ptui/io/stream.h"
#include "ptui/profile/profile.h"

/* Zeroed but for `stream`, it is ready. */
struct lines {
    struct stream *stream;
    char *text; /* without its LF or CRLF, and followed by a zero byte. The reader may change it. */
    size_t length;
    uint64_t number;   /* from 1 */
    bool unterminated; /* the stream ended before this line did */
    bool put_back;
    uint64_t skipped, first_skipped;
};

/* Moves to the next line, whose text lasts until the next call. False at the end, and when the stream
 * fails: a line of more than LIMITS_STRING_MIB, or with a zero byte, makes it fail. */
bool lines_next(struct lines *lines);

/* Returns the bytes of the byte-order marks that a line starts with, as it does where files were joined.
 * lines_next leaves them out. */
size_t lines_mark_length(const char *line);

/* Makes lines_next give the current line once more. */
static inline void lines_put_back(struct lines *lines)
{
    lines->put_back = true;
}

/* Is false, with an error that has the line's number and start. `cause` follows "line 7 ". */
bool lines_refuse(const struct lines *lines, const char *cause, struct error *error);

/* Counts the current line, unless it is blank, as one that the reader had no use for. */
void lines_skip(struct lines *lines);

/* Counts lines that turned out to be of no use after the reader had moved on. */
void lines_skip_earlier(struct lines *lines, uint64_t first, uint64_t count);

/* Adds a note about the lines skipped since the last call. `where` is such as "above the data". */
void lines_note_skipped(struct lines *lines, struct profile *profile, const char *where);

/* Once all is read: says that the text may be cut short if it ends in the middle of a line. */
void lines_note_ending(const struct lines *lines, struct profile *profile);

#endif
