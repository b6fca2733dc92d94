#include "ptui/base/demangle.h"

#include <ctype.h>
#include <setjmp.h>

#include "config.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

/* Back references let a short name expand exponentially, and libiberty parses on the stack. */
enum { LONGEST_MANGLED = 8192, LONGEST_READABLE = 1 << 16 };

enum scheme { SCHEME_RUST, SCHEME_CPLUSPLUS, SCHEME_CPLUSPLUS_FULL };

#if HAVE_LIBIBERTY
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

struct expansion {
    struct buffer *out;
    jmp_buf too_long;
};

static void collect(const char *piece, size_t size, void *context)
{
    struct expansion *expansion = context;
    if (expansion->out->length + size > LONGEST_READABLE)
        longjmp(expansion->too_long, 1);
    buffer_add_bytes(expansion->out, piece, size);
}

typedef int demangler(const char *mangled, int options, demangle_callbackref callback, void *context);

static bool expand(demangler *language, const char *mangled, int options, struct buffer *out)
{
    struct expansion expansion = {.out = out};
    buffer_cut(out, 0);
    if (setjmp(expansion.too_long))
        return false;
    return language(mangled, options, collect, &expansion) && out->length;
}

static bool expand_as(enum scheme scheme, const char *mangled, struct buffer *out)
{
    if (scheme == SCHEME_RUST)
        return expand(rust_demangle_callback, mangled, 0, out);
    const int parameters = scheme == SCHEME_CPLUSPLUS_FULL ? DMGL_PARAMS : 0;
    return expand(cplus_demangle_v3_callback, mangled, DMGL_ANSI | DMGL_NO_RECURSE_LIMIT | parameters, out);
}
#else
static bool expand_as(enum scheme scheme, const char *mangled, struct buffer *out)
{
    (void)scheme, (void)mangled, (void)out;
    return false;
}
#endif

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || (letter & 0x80);
}

/* Returns the end of the group that opens at `at`, or NULL. Inside parentheses, < and > may be operators. */
static const char *group_end(const char *at)
{
    size_t angles = 0, others = 0;
    do {
        if (!*at || (!others && strchr(")]}", *at)))
            return NULL;
        if (strchr("([{", *at))
            others++;
        else if (strchr(")]}", *at))
            others--;
        else if (!others && *at == '<')
            angles++;
        else if (!others && *at == '>' && at[-1] != '-')
            angles--;
        at++;
    } while (angles || others);
    return at;
}

/* Returns the length of an operator's name at `at`, such as "operator<<", or 0. */
static size_t operator_length(const char *start, const char *at)
{
    static const char word[] = "operator";
    static const char *const signs[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                        ">>", "<=", ">=",  "->",  "<",   ">"};
    if (!text_starts(at, word) || (at > start && is_word_letter(at[-1])) || is_word_letter(at[strlen(word)]))
        return 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts(at + strlen(word), signs[i]))
            return strlen(word) + strlen(signs[i]);
    return strlen(word);
}

static const char *skip_qualifiers(const char *at)
{
    for (;;) {
        const size_t length = *at == ' ' ? strcspn(at + 1, " :") : 0;
        if (text_starts(at, " [clone ") && group_end(at + 1))
            at = group_end(at + 1);
        else if (length && text_among("const volatile & && noexcept", at + 1, length))
            at += 1 + length;
        else
            return at;
    }
}

/* Returns the length of the part at `at` that is copied whole; 0 if its brackets do not close. */
static size_t kept_length(const char *start, const char *at)
{
    if (operator_length(start, at))
        return operator_length(start, at);
    if (!strchr("(<[{", *at))
        return 1;
    const char *end = group_end(at);
    return end ? (size_t)(end - at) : 0;
}

/* Drops parameters, qualifiers and the return type, and template arguments if the detail is short. */
static bool shorten_cplusplus(const char *name, enum name_detail detail, bool has_return_type,
                              struct buffer *out)
{
    buffer_cut(out, 0);
    for (const char *at = name; *at;) {
        const size_t length = kept_length(name, at);
        if (!length)
            return false;
        const bool is_parameters = *at == '(' && !text_starts(at, "(anonymous namespace)");
        const bool is_arguments = *at == '<' && at > name && at[-1] != ':';
        has_return_type &= !operator_length(name, at) && !is_parameters;
        if (is_parameters) {
            at = skip_qualifiers(at + length);
            buffer_add(out, *at == ':' ? "()" : ""); /* the function around a lambda or a local class */
            continue;
        }
        if (*at == ' ' && has_return_type)
            buffer_cut(out, 0);
        else if (detail != DETAIL_SHORT || !(is_arguments || text_starts(at, " <")))
            buffer_add_bytes(out, at, length);
        at += length;
    }
    return out->length > 0;
}

/* Rust's newer scheme records the arguments of generic functions: "sum::<i32>", "<Vec<u8>>::push". */
static void shorten_rust(const char *name, struct buffer *out)
{
    buffer_cut(out, 0);
    for (const char *at = name; *at;) {
        const char *end = text_starts(at, "::<")                              ? group_end(at + 2)
                          : *at == '<' && at > name && is_word_letter(at[-1]) ? group_end(at)
                                                                              : NULL;
        if (!end)
            buffer_add_bytes(out, at, 1);
        at = end ? end : at + 1;
    }
}

static bool demangle_bare(const char *mangled, enum name_detail detail, struct buffer *out)
{
    struct buffer whole = {0};
    bool known = expand_as(SCHEME_RUST, mangled, &whole);
    if (known && detail == DETAIL_SHORT && text_starts(mangled, "_R")) {
        shorten_rust(whole.bytes, out);
    } else {
        const bool is_cplusplus = !known && text_starts(mangled, "_Z");
        if (is_cplusplus)
            known =
                expand_as(detail == DETAIL_FULL ? SCHEME_CPLUSPLUS_FULL : SCHEME_CPLUSPLUS, mangled, &whole);
        if (known &&
            !(is_cplusplus && detail < DETAIL_FULL && shorten_cplusplus(whole.bytes, detail, false, out)))
            SWAP(struct buffer, *out, whole);
    }
    buffer_free(&whole);
    return known;
}

static void set_text(struct buffer *out, const char *text)
{
    buffer_cut(out, 0);
    buffer_add(out, text);
}

static const char *skip_macos_prefix(const char *name)
{
    return name + text_starts(name, "__");
}

bool demangle_applies(const char *name)
{
    return text_starts(skip_macos_prefix(name), "_Z") || text_starts(skip_macos_prefix(name), "_R");
}

bool demangle(const char *name, enum name_detail detail, struct buffer *out)
{
    const char *start = skip_macos_prefix(name);
    const size_t length = demangle_applies(name) ? strcspn(start, "@") : 0;
    bool known = length && length <= LONGEST_MANGLED;
    if (known) {
        struct buffer bare = {0};
        buffer_add_bytes(&bare, start, length);
        known = demangle_bare(bare.bytes, detail, out);
        buffer_free(&bare);
    }
    if (known && detail != DETAIL_LINKER)
        buffer_add(out, start + length);
    else
        set_text(out, name);
    return known;
}

bool demangle_signature(const char *signature, enum name_detail detail, struct buffer *out)
{
    const bool known = shorten_cplusplus(signature, detail,
                                         text_ends(signature, ")") || text_ends(signature, ") const"), out);
    if (!known || detail >= DETAIL_FULL)
        set_text(out, signature);
    return known;
}

/* Other languages write "::", brackets and parentheses too, and mean something else by them. */
static bool is_cplusplus_signature(const char *name, const char *file)
{
    const char *extension = strrchr(path_base(file), '.');
    if (text_equal(extension, ".go") || !strpbrk(name, "(<") ||
        !(is_word_letter(*name) || text_starts(name, "(anonymous namespace)")))
        return false;
    if (extension && text_is_one_of(extension, ".cc .cpp .cxx .c++ .C .h .hh .hpp .hxx .tcc .inl .ipp .cu"))
        return true;
    const char *dot = strchr(name, '.');
    return !extension && strstr(name, "::") &&
           (!dot || text_starts(dot, "...") || strstr(name, " [clone ")) && !strstr(name, "{{") &&
           !strstr(name, " as ") && !strstr(name, "::<") && !strchr(name, '\\');
}

bool demangle_function(const char *name, const char *file, enum name_detail detail, struct buffer *out)
{
    return demangle(name, detail, out) ||
           (is_cplusplus_signature(name, file) && demangle_signature(name, detail, out));
}
