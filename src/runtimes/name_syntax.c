#include "name_syntax.h"

#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"

static bool is_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_byte(text[length]))
        length++;
    return length;
}

size_t syntax_operator_length(const char *name, const char *at)
{
    static const char keyword[] = "operator";
    if (text_starts(at, "->") || text_starts(at, "<-"))
        return 2;
    if (*at != 'o' || !text_starts(at, keyword) || (at > name && is_word_byte(at[-1])))
        return 0;
    const char *sign = at + strlen(keyword);
    size_t length = text_starts(sign, "()") || text_starts(sign, "[]") || text_starts(sign, "<<<")
                        ? 2
                        : strspn(sign, "<>=!+-*/%&|^~");
    length += length && text_starts(sign + length, " <");
    return length ? strlen(keyword) + length : 0;
}

const char *syntax_group_end(const char *name, const char *open)
{
    size_t depth = 1;
    const char *at = open + 1;
    while (*at) {
        const size_t skipped = syntax_operator_length(name, at);
        if (!skipped && is_among(*at, "<[({"))
            depth++;
        else if (!skipped && is_among(*at, ">])}") && !--depth)
            break;
        at += skipped ? skipped : 1;
    }
    return at;
}

/* Rust writes "f::<T>", but also "module::<impl T>::f". */
static bool is_turbofish(const char *at)
{
    return text_starts(at, "::<") && !text_starts(at, "::<impl ");
}

const char *syntax_next_arguments(const char *name, const char *at)
{
    while (*at) {
        const size_t length = syntax_operator_length(name, at);
        if (length && *at == 'o' && is_among(at[length], "<("))
            return at + length;
        if (is_turbofish(at))
            return at + strlen("::");
        if (!length && is_among(*at, "<[(") && at > name && (is_word_byte(at[-1]) || is_among(at[-1], ">])")))
            break;
        at += length ? length : 1;
    }
    return at;
}

/* Whether a signature starts here, so that what stands before it is a return type. */
static bool starts_signature(const char *at)
{
    if (!is_word_byte(*at))
        return false;
    while (is_word_byte(*at) || is_among(*at, ".:"))
        at++;
    return is_among(*at, "<(");
}

/* "[libc.so.6]", "-[View draw]" and "libc.so.6+0x1a40" have no parts. */
static bool is_indivisible(const char *name)
{
    return (*name == '[' && text_ends(name, "]")) || text_starts(name, "-[") || text_starts(name, "+[") ||
           strstr(name, "+0x");
}

const char *syntax_next_segment(const char *name, const char *segment)
{
    if (segment == name && is_indivisible(name))
        return name + strlen(name);
    bool is_prose = false; /* after a space, dots and slashes are those of a file */
    const char *at = segment;
    while (*at) {
        const size_t skipped = syntax_operator_length(name, at);
        if (skipped) {
            at += skipped;
        } else if (is_among(*at, "<[({")) {
            at = syntax_group_end(name, at);
            at += *at != '\0';
        } else if (text_starts(at, "::") && at[2] && !is_turbofish(at)) {
            return at + 2;
        } else if ((!is_prose && at > segment && is_among(*at, "./\\#") && at[1]) ||
                   (*at == ' ' && !text_starts(segment, "operator") && starts_signature(at + 1))) {
            return at + 1;
        } else {
            is_prose |= *at++ == ' ';
        }
    }
    return at;
}

bool syntax_is_generated(const char *segment)
{
    static const char numbered[] = "func gowrap deferwrap $_ abi";
    static const char suffixes[] = "cold isra part constprop llvm lto_priv localalias _FUN __invoke";
    enum { RUST_HASH_LENGTH = 16 };
    const size_t length = word_length(segment);
    size_t stem = length;
    while (stem && isdigit((unsigned char)segment[stem - 1]))
        stem--;
    if (!length)
        return is_among(*segment, "{'") || (*segment == '<' && segment[1 + word_length(segment + 1)] == '>');
    return !stem || text_starts(segment, "operator()") ||
           text_among(stem < length ? numbered : suffixes, segment, stem) ||
           (*segment == 'h' && strspn(segment + 1, "0123456789abcdef") == RUST_HASH_LENGTH);
}

const char *name_own(const char *name)
{
    const char *own = name;
    for (const char *segment = name; *segment; segment = syntax_next_segment(name, segment))
        if (!syntax_is_generated(segment))
            own = segment;
    return own;
}

size_t syntax_identifier_length(const char *segment)
{
    size_t length = syntax_operator_length(segment, segment);
    if (length || !*segment)
        return length;
    for (length = 1;
         segment[length] && !is_among(segment[length], "<[( ./") && !text_starts(segment + length, "::");)
        length++;
    return length;
}

/* Returns the length of the "std::", "net/http." or "go.shape." at `at`, or 0. */
static size_t qualifier_length(const char *at)
{
    static const char *const noise[] = {"go.shape.", "(anonymous namespace)::"};
    for (size_t i = 0; i < COUNT_OF(noise); i++)
        if (text_starts(at, noise[i]))
            return strlen(noise[i]);
    size_t length = 0, qualifier = 0;
    for (size_t word; (word = word_length(at + length));) {
        length += word;
        const size_t separator = text_starts(at + length, "::") ? 2 : is_among(at[length], "./");
        if (separator && (is_word_byte(at[length + separator]) || at[length + separator] == '('))
            qualifier = length + separator;
        else if (!is_among(at[length], "-%"))
            break;
        length += separator ? separator : 1;
    }
    const bool is_file = at[length] == ':' && isdigit((unsigned char)at[length + 1]);
    return is_file || isdigit((unsigned char)*at) ? 0 : qualifier;
}

static void add_types(struct buffer *out, const char *at, const char *end)
{
    while (at < end) {
        size_t length = qualifier_length(at);
        if (!length) {
            while (is_word_byte(at[length]) || (length && is_among(at[length], ".-/%")))
                length++;
            length += !length;
            buffer_add_bytes(out, at, length);
        }
        at += length;
    }
}

void syntax_add_unqualified(struct buffer *out, const char *name)
{
    const char *arguments = syntax_next_arguments(name, name);
    buffer_add(out, "");
    for (const char *at = name; *at;) {
        const size_t skipped = syntax_operator_length(name, at);
        const char *end = skipped || !is_among(*at, "<[(") ? NULL : syntax_group_end(name, at);
        const char *next = end ? end : at + (skipped ? skipped : 1);
        if (at > arguments)
            arguments = syntax_next_arguments(name, at);
        /* A receiver has types too, unlike a remark such as "(app/main.py:7)". */
        if (end && (at == arguments || text_starts(end, ">::") || text_starts(end, ").")))
            add_types(out, at, end);
        else
            buffer_add_bytes(out, at, (size_t)(next - at));
        at = next;
    }
}
