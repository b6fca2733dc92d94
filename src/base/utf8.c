#include "ptui/base/utf8.h"

#include <inttypes.h>
#include <wchar.h>

enum { CONTROL_PICTURES = 0x2400, WIDEST_TEXT = 1 << 28 };

uint32_t utf8_next(const char **text)
{
    const unsigned char lead = (unsigned char)*(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc2 || lead > 0xf4)
        return UTF8_REPLACEMENT;
    const int following = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    uint32_t character = lead & (0x3fU >> following);
    for (int i = 0; i < following; i++, low = 0x80, high = 0xbf) {
        const unsigned char byte = (unsigned char)**text;
        if (byte < low || byte > high)
            return UTF8_REPLACEMENT;
        character = character << 6 | (byte & 0x3fU);
        ++*text;
    }
    return character;
}

void utf8_add(struct buffer *buffer, uint32_t character)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    const size_t following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    unsigned char bytes[4];
    for (size_t i = following; i > 0; i--, character >>= 6)
        bytes[i] = (unsigned char)(0x80 | (character & 0x3f));
    bytes[0] = (unsigned char)(leads[following] | character);
    buffer_add_bytes(buffer, bytes, following + 1);
}

bool utf8_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0x61c ||
           character == 0x200e || character == 0x200f || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

uint32_t utf8_visible(uint32_t character)
{
    if (character < 0x20)
        return CONTROL_PICTURES + character;
    if (character < 0x7f)
        return character;
    return utf8_is_control(character) ? UTF8_REPLACEMENT : character;
}

int utf8_columns(uint32_t character)
{
    if (character < 0x7f)
        return 1;
    const int columns = wcwidth((wchar_t)utf8_visible(character));
    return columns < 0 ? 1 : columns;
}

int utf8_width(const char *text)
{
    int width = 0;
    while (*text && width < WIDEST_TEXT)
        width += utf8_columns(utf8_next(&text));
    return width;
}

void utf8_print(FILE *out, const char *text)
{
    const char *pending = text;
    while (*text) {
        const char *start = text;
        const uint32_t character = utf8_next(&text);
        if (character != UTF8_REPLACEMENT && !utf8_is_control(character))
            continue;
        fwrite(pending, 1, (size_t)(start - pending), out);
        pending = text;
        if (character == UTF8_REPLACEMENT)
            fputs("\xef\xbf\xbd", out);
        else if (character < 0x80)
            fprintf(out, "\\x%02" PRIx32, character);
        else
            fprintf(out, "\\u%04" PRIx32, character);
    }
    fputs(pending, out);
}
