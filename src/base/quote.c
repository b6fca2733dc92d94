#include "ptui/base/quote.h"

#include "ptui/base/utf8.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+@%-"

static bool is_unprintable(uint32_t character)
{
    return character == UTF8_REPLACEMENT || utf8_is_control(character) ||
           utf8_visible(character) != character;
}

static bool is_printable(const char *text)
{
    while (*text)
        if (is_unprintable(utf8_next(&text)))
            return false;
    return true;
}

/* A pasted control would act at once, so it is spelt out in $'...', with all else that is special there. */
static void add_escaped(struct buffer *out, const char *text)
{
    buffer_add(out, "$'");
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte == ' ' || strchr(PLAIN, byte))
            buffer_add_bytes(out, text, 1);
        else
            buffer_format(out, "\\%03o", byte);
    }
    buffer_add(out, "'");
}

void quote_for_shell(struct buffer *out, const char *text)
{
    if (*text && *text != '=' && !text[strspn(text, PLAIN "=")]) {
        buffer_add(out, text);
    } else if (!is_printable(text)) {
        add_escaped(out, text);
    } else {
        buffer_add(out, "'");
        for (; *text; text++) {
            /* fish takes a backslash before these as an escape, even between single quotes. */
            if (*text == '\'' || (*text == '\\' && strchr("\\'", text[1])))
                buffer_format(out, "'\\%c'", *text);
            else
                buffer_add_bytes(out, text, 1);
        }
        buffer_add(out, "'");
    }
}
