#include "folded_line.h"

#include <ctype.h>

enum { DECIMALS = 9, MAX_EXPONENT = 400 };

/* `place` is the power of ten of the first digit. */
static bool add_digits(struct slice digits, int64_t place, struct folded_count *count)
{
    for (const char *at = digits.start; at < digits.end || place >= -DECIMALS; place--) {
        at += at < digits.end && *at == '.';
        const int digit = at < digits.end ? *at++ - '0' : 0;
        if (place >= 0 && (__builtin_mul_overflow(count->whole, 10, &count->whole) ||
                           __builtin_add_overflow(count->whole, digit, &count->whole)))
            return false;
        if (place < 0 && place >= -DECIMALS)
            count->billionths = count->billionths * 10 + digit;
        count->billionths += place == -DECIMALS - 1 && digit >= 5;
        count->vanished |= digit != 0;
    }
    count->vanished &= !count->whole && !count->billionths;
    return true;
}

static bool parse_count(struct slice word, struct folded_count *count)
{
    *count = (struct folded_count){0};
    if (!slice_length(word))
        return false;
    const char *at = word.start;
    if (field_integer(&at, &count->whole) && at == word.end)
        return true;
    count->whole = 0;
    const bool is_negative = *word.start == '-';
    struct slice digits = {word.start + (is_negative || *word.start == '+')};
    const size_t wholes = strspn(digits.start, DIGITS);
    at = digits.start + wholes;
    const size_t decimals = *at == '.' ? strspn(++at, DIGITS) : 0;
    digits.end = at += decimals;
    int64_t exponent = 0;
    if (at < word.end && (*at == 'e' || *at == 'E')) {
        at += 1 + (at[1] == '+');
        if (!field_integer(&at, &exponent) || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
            return false;
    }
    if (at != word.end || !(wholes + decimals) || !add_digits(digits, (int64_t)wholes - 1 + exponent, count))
        return false;
    count->whole *= is_negative ? -1 : 1;
    count->billionths *= is_negative ? -1 : 1;
    return true;
}

bool folded_take_count(struct slice *text, struct folded_count *count)
{
    struct slice word = {text->end, text->end};
    while (word.start > text->start && strchr(DIGITS ".+-eE", word.start[-1]))
        word.start--;
    if ((word.start > text->start && !field_is_blank(word.start[-1])) || !parse_count(word, count))
        return false;
    text->end = field_trim_end(text->start, word.start);
    return true;
}

bool folded_has_separator(struct slice text)
{
    for (const char *at = text.start; (at = memchr(at, ';', (size_t)(text.end - at))) && ++at < text.end;)
        if (!field_is_blank(*at))
            return true;
    return false;
}

/* py-spy's roots for --threads and --subprocesses. */
static bool names_a_task(struct slice text)
{
    const char *at = text.start;
    int64_t pid = 0;
    return slice_starts(text, "thread (") || field_match(&at, "process #:\"", &pid);
}

static bool starts_as_prompt_or_log(struct slice text)
{
    const char *semicolon = memchr(text.start, ';', slice_length(text));
    const struct slice root = {text.start, semicolon ? semicolon : text.end};
    if (memchr(root.start, '\x1b', slice_length(root)))
        return true;
    if (!memchr(root.start, ' ', slice_length(root)) || names_a_task(root))
        return false;
    const char *at = root.start + (*root.start == '[');
    int64_t numbers[3];
    return slice_find(root, "$ ") || slice_starts(root, "% ") || slice_starts(root, "> ") ||
           slice_starts(root, "+ ") || (slice_starts(root, "PS ") && slice_find(root, "> ")) ||
           (slice_find(root, "# ") && slice_find(root, "@")) || field_match(&at, "#-#-#", numbers) ||
           field_match(&at, "#/#/#", numbers) || field_match(&at, "#:#:#", numbers);
}

/* Counts the words that begin outside brackets. Numbers at the end may be counts, and are left out. */
static size_t count_words(struct slice text)
{
    struct folded_count count;
    folded_take_count(&text, &count);
    size_t words = 1, depth = 0;
    for (const char *at = text.start; at < text.end; at++) {
        words += at > text.start && !depth && field_is_blank(at[-1]) && !strchr(" \t([<-", *at);
        depth += strchr("([<", *at) != NULL;
        depth -= depth && strchr(")]>", *at);
    }
    return words;
}

enum folded_shape folded_parse(struct slice *line, struct folded_count *count)
{
    if (!slice_length(*line))
        return FOLDED_BLANK;
    const bool is_stack = folded_has_separator(*line);
    /* The private methods of JavaScript start with the same sign. */
    if (*line->start == '#' && !(is_stack && isalpha((unsigned char)line->start[1])))
        return FOLDED_COMMENT;
    if (starts_as_prompt_or_log(*line))
        return FOLDED_OTHER_TEXT;
    if (!folded_take_count(line, count)) {
        const bool is_numeric = slice_is_all(slice_last_word(*line), DIGITS ",-") && count_words(*line) == 2;
        return is_stack || is_numeric ? FOLDED_BROKEN : FOLDED_OTHER_TEXT;
    }
    if (is_stack)
        return FOLDED_STACK;
    if (!slice_length(*line))
        return FOLDED_EMPTY;
    if (names_a_task(*line))
        return FOLDED_NAME;
    if (strchr(":=,", line->end[-1]) || slice_find(*line, ": "))
        return FOLDED_OTHER_TEXT;
    const size_t words = count_words(*line);
    return words == 1 ? FOLDED_NAME : words == 2 ? FOLDED_WORDS : FOLDED_PHRASE;
}
