/* Whether a text is folded stacks, and where they start. */
#include <ctype.h>

#include "folded_line.h"
#include "ptui/io/foreign.h"
#include "stack_texts.h"

/* Whether a stack in `text` starts with `name`. */
static bool is_root_in(const char *text, struct slice name)
{
    for (const char *at = text; (at = memmem(at, strlen(at), name.start, slice_length(name))); at++)
        if (at > text && at[-1] == '\n' && at[slice_length(name)] == ';')
            return true;
    return false;
}

/* Such as "a;b 1,5", or a count of more than 64 bits. */
static bool has_only_bad_count(struct slice line)
{
    const struct slice word = slice_last_word(line);
    return word.start > line.start && slice_is_all(word, DIGITS ",.+-eE") &&
           isdigit((unsigned char)word.end[-1]) && folded_has_separator(line);
}

struct line_counts {
    uint64_t start;
    size_t above, others; /* lines of other text, before and after the start */
    size_t stacks, names, phrases;
};

static void count_line(struct line_counts *counts, struct slice line, uint64_t number, const char *rest)
{
    struct folded_count count;
    enum folded_shape shape = folded_parse(&line, &count);
    /* The reader then says what is wrong with the count. */
    if (shape == FOLDED_BROKEN && has_only_bad_count(line))
        shape = FOLDED_STACK;
    if (shape <= FOLDED_COMMENT)
        return;
    const bool is_name = shape != FOLDED_EMPTY && !slice_is_all(line, DIGITS " \t.,;:+-");
    if (shape < FOLDED_EMPTY || (!counts->start && shape == FOLDED_PHRASE && !is_root_in(rest, line))) {
        if (counts->start)
            counts->others++;
        else
            counts->above++;
        return;
    }
    counts->start = counts->start ? counts->start : number;
    counts->stacks += is_name && shape == FOLDED_STACK;
    counts->names += is_name && shape == FOLDED_NAME;
    counts->phrases += !is_name || shape == FOLDED_WORDS || shape == FOLDED_PHRASE;
}

/* Returns the number of the first line to read, or 0. */
static uint64_t find_start(const uint8_t *head, size_t size, bool goes_on)
{
    enum { LONG_STACK = 4096, PREAMBLE = 10 };
    struct buffer text = {0};
    buffer_add_bytes(&text, head, foreign_text_length(head, size));
    const bool is_text = text.length == size;
    struct line_counts counts = {0};
    uint64_t number = 0, heading = 0;
    for (const char *rest = buffer_text(&text); *rest;) {
        const struct slice line = slice_next_line(&rest);
        number++;
        heading = !heading && !counts.start && slice_starts(line, AUSTIN_HEADING) ? number : heading;
        if (*rest || rest[-1] == '\n' || (is_text && !goes_on)) {
            count_line(&counts, line, number, rest);
        } else if (is_text && slice_length(line) > LONG_STACK && folded_has_separator(line) &&
                   !strchr("<{", *line.start)) {
            counts.start = counts.start ? counts.start : number;
            counts.stacks++;
        }
    }
    buffer_free(&text);
    const size_t good = counts.stacks + counts.names;
    /* Without a semicolon, little tells a profile from any list: nearly every line must fit. */
    const bool fits = counts.stacks
                          ? counts.others <= good + 1 && counts.above <= PREAMBLE * (good + 1)
                          : is_text && good >= counts.phrases && 2 * (counts.above + counts.others) < good;
    if (heading)
        return heading;
    return fits ? counts.start : 0;
}

bool folded_probe(struct source_head *head)
{
    const uint64_t start =
        head->lines_are_over ? find_start(head->bytes, head->probed_size, head->goes_on) : 0;
    if (start)
        head->first_line = start;
    return start != 0;
}
