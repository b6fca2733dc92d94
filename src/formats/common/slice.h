/* A part of a line of text. It is not a copy, and need not end in a zero byte. */
#ifndef PTUI_SRC_FORMATS_COMMON_SLICE_H
#define PTUI_SRC_FORMATS_COMMON_SLICE_H

#include "ptui/base/text.h"
#include "ptui/formats/common/fields.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

struct slice {
    const char *start, *end;
};

static inline size_t slice_length(struct slice text)
{
    return (size_t)(text.end - text.start);
}

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, text + strlen(text)};
}

/* Returns the text from `start` to `end` without its trailing blanks. */
static inline struct slice slice_trim_end(const char *start, const char *end)
{
    return (struct slice){start, field_trim_end(start, end)};
}

/* Returns the text without the blanks at either end. */
static inline struct slice slice_trim(struct slice text)
{
    while (text.start < text.end && field_is_blank(*text.start))
        text.start++;
    return slice_trim_end(text.start, text.end);
}

/* Returns where `part` first occurs, or NULL. */
static inline const char *slice_find(struct slice text, const char *part)
{
    return memmem(text.start, slice_length(text), part, strlen(part));
}

static inline bool slice_starts(struct slice text, const char *prefix)
{
    return slice_length(text) >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool slice_is(struct slice text, const char *wanted)
{
    return slice_length(text) == strlen(wanted) && slice_starts(text, wanted);
}

static inline bool slice_ends(struct slice text, const char *suffix)
{
    const size_t length = strlen(suffix);
    return slice_length(text) >= length && memcmp(text.end - length, suffix, length) == 0;
}

/* Whether the text is not empty, and has only these letters. */
bool slice_is_all(struct slice text, const char *letters);

/* Returns what follows the last blank. */
struct slice slice_last_word(struct slice text);

/* Returns the "(" that matches the ")" at the end, or NULL. */
const char *slice_last_group(struct slice text);

/* Takes ":12" off the end, if it is there. */
bool slice_take_line_number(struct slice *text, int32_t *line);

/* Returns the trimmed line at `*rest`, and moves to the next. */
struct slice slice_next_line(const char **rest);

/* The same for the next line that is not blank. It is empty if there is none. */
struct slice slice_next_filled_line(const char **rest);

#endif
