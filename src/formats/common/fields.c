#include "ptui/formats/common/fields.h"

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static int hex_digit(char letter)
{
    if (is_digit(letter))
        return letter - '0';
    const int lower = letter | ('a' - 'A');
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static bool has_hex_prefix(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

bool field_integer(const char **at, int64_t *value)
{
    const char *next = field_start(*at);
    const bool negative = *next == '-';
    next += negative;
    if (!is_digit(*next))
        return false;
    int64_t sum = 0;
    for (; is_digit(*next); next++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *next - '0', &sum))
            return false;
    *value = negative ? -sum : sum;
    *at = next;
    return true;
}

bool field_hex(const char **at, uint64_t *value)
{
    const char *next = field_start(*at);
    next += has_hex_prefix(next) ? 2 : 0;
    if (hex_digit(*next) < 0)
        return false;
    uint64_t sum = 0;
    for (; hex_digit(*next) >= 0; next++) {
        if (sum >> 60)
            return false;
        sum = sum << 4 | (uint64_t)hex_digit(*next);
    }
    *value = sum;
    *at = next;
    return true;
}

bool field_address(const char **at, uint64_t *value)
{
    return has_hex_prefix(field_start(*at)) && field_hex(at, value);
}

bool field_match(const char **at, const char *pattern, int64_t *numbers)
{
    const char *next = field_start(*at);
    for (; *pattern; pattern++) {
        if (*pattern == ' ')
            next = field_start(next);
        else if (*pattern == '#' ? !field_integer(&next, numbers++) : *next++ != *pattern)
            return false;
    }
    *at = next;
    return true;
}
