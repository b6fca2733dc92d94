/* Taking a line apart. Each function skips blanks first, and moves `*at` only if it succeeds. */
#ifndef PTUI_FORMATS_COMMON_FIELDS_H
#define PTUI_FORMATS_COMMON_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

static inline bool field_is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static inline const char *field_start(const char *at)
{
    while (field_is_blank(*at))
        at++;
    return at;
}

static inline bool field_none_left(const char *at)
{
    return !*field_start(at);
}

/* Returns the end of the text from `start` to `end` without its trailing blanks. */
static inline const char *field_trim_end(const char *start, const char *end)
{
    while (end > start && field_is_blank(end[-1]))
        end--;
    return end;
}

/* Reads a decimal integer, which may be negative. */
bool field_integer(const char **at, int64_t *value);

/* Reads a hexadecimal number, with or without 0x. */
bool field_hex(const char **at, uint64_t *value);

/* Reads a hexadecimal number that starts with 0x. */
bool field_address(const char **at, uint64_t *value);

/* Reads text of the shape of `pattern`. In it, a space is any number of blanks and # is an integer, which
 * goes into the next of `numbers`. */
bool field_match(const char **at, const char *pattern, int64_t *numbers);

#endif
