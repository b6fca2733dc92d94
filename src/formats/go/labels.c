#include "labels.h"

#include "ptui/base/utf8.h"
#include "ptui/formats/common/fields.h"

/* Reads what follows a backslash. */
static bool add_escaped(struct buffer *out, const char **at)
{
    static const char letters[] = "abfnrtv\\\"", meanings[] = "\a\b\f\n\r\t\v\\\"";
    const char kind = *(*at)++;
    const char *simple = kind ? strchr(letters, kind) : NULL;
    if (simple) {
        buffer_add_bytes(out, &meanings[simple - letters], 1);
        return true;
    }
    const size_t count = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
    char digits[9] = {0};
    if (!count || strspn(*at, "0123456789abcdef") < count)
        return false;
    memcpy(digits, *at, count);
    *at += count;
    const unsigned long code = strtoul(digits, NULL, 16);
    if (kind == 'x' && code)
        buffer_add_bytes(out, &(uint8_t){(uint8_t)code}, 1);
    else
        utf8_add(out, code && code <= 0x10ffff ? (uint32_t)code : UTF8_REPLACEMENT);
    return true;
}

/* Reads what follows an opening quote. */
static bool add_quoted(struct buffer *out, const char **at)
{
    while (**at != '"') {
        const char letter = *(*at)++;
        if (!letter || (letter == '\\' && !add_escaped(out, at)))
            return false;
        if (letter != '\\')
            buffer_add_bytes(out, &letter, 1);
    }
    ++*at;
    return true;
}

static bool read_text(struct profile *profile, const char **at, uint32_t *text)
{
    struct buffer plain = {0};
    bool ok = true;
    if (field_match(at, "\"", NULL)) {
        ok = add_quoted(&plain, at);
    } else {
        const size_t length = strcspn(*at, "\":,} ");
        buffer_add_bytes(&plain, *at, length);
        *at += length;
    }
    *text = profile_intern(profile, buffer_text(&plain));
    buffer_free(&plain);
    return ok;
}

bool go_labels_push(struct builder *builder, const char *at)
{
    struct profile *profile = builder->profile;
    while (!field_match(&at, "}", NULL)) {
        struct label label = {0};
        if (!read_text(profile, &at, &label.key) || !field_match(&at, ": ", NULL) ||
            !read_text(profile, &at, &label.text))
            return false;
        if (label.text)
            builder_push_label(builder, label);
        field_match(&at, ", ", NULL);
    }
    return true;
}
