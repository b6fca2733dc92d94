/* One line of folded text: "root;...;leaf count". */
#ifndef PTUI_SRC_FORMATS_TEXT_FOLDED_LINE_H
#define PTUI_SRC_FORMATS_TEXT_FOLDED_LINE_H

#include "formats/common/slice.h"

#define AUSTIN_HEADING "# austin:"

enum { BILLION = 1000000000 };

/* Both parts have the count's sign. */
struct folded_count {
    int64_t whole;
    int32_t billionths;
    bool vanished; /* it is not zero, but less than a billionth */
};

enum folded_shape {
    FOLDED_BLANK,
    FOLDED_COMMENT,
    FOLDED_OTHER_TEXT,
    FOLDED_BROKEN, /* a stack without a count that can be read */
    FOLDED_EMPTY,  /* a count alone */
    FOLDED_NAME,   /* one frame */
    FOLDED_WORDS,  /* one frame of two words, or a log line */
    FOLDED_PHRASE, /* more words still */
    FOLDED_STACK,
};

/* Takes the last word off the text, if it is a number. */
bool folded_take_count(struct slice *text, struct folded_count *count);

/* Whether a semicolon parts two frames. In prose and commands a blank follows each. */
bool folded_has_separator(struct slice text);

/* Judges a trimmed line. From FOLDED_EMPTY on, it is left without its count. */
enum folded_shape folded_parse(struct slice *line, struct folded_count *count);

#endif
