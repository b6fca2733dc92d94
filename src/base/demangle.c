#include "ptui/base/demangle.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdlib.h>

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

/* Returns the length of a legacy Rust name before its hash, or 0 if it has none: "a::b::h0123456789abcdef",
 * which LLVM may follow with ".llvm.123". */
static size_t length_before_hash(const char *name)
{
    enum { HASH_DIGITS = 16 };
    for (const char *at = name; (at = strstr(at, "::h")); at++) {
        const char *digits = at + strlen("::h");
        if (strspn(digits, "0123456789abcdef") == HASH_DIGITS &&
            (!digits[HASH_DIGITS] || digits[HASH_DIGITS] == '.'))
            return (size_t)(at - name);
    }
    return 0;
}

/* Returns the length of the legacy Rust escape at `at`, such as "$LT$" or "$u20$", or 0. */
static size_t read_escape(const char *at, char *letter)
{
    static const char *const escapes[] = {"$SP$@", "$BP$*", "$RF$&", "$LT$<",
                                          "$GT$>", "$LP$(", "$RP$)", "$C$,"};
    if (*at != '$')
        return 0;
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        const size_t length = strlen(escapes[i]) - 1;
        *letter = escapes[i][length];
        if (strncmp(at, escapes[i], length) == 0)
            return length;
    }
    if (at[1] != 'u' || strspn(at + 2, "0123456789abcdef") != 2 || at[4] != '$')
        return 0;
    const long code = strtol(at + 2, NULL, 16);
    *letter = (char)code;
    return code >= ' ' && code <= '~' ? strlen("$u20$") : 0;
}

/* Tools that know only C++ undo the outer mangling of a legacy Rust name, and leave its escapes and hash.
 * Others drop the hash alone. */
static bool is_half_demangled(const char *name)
{
    const char *sign = strpbrk(name, ":$");
    return sign && (length_before_hash(name) || (strstr(sign, "$LT$") && strstr(sign, "$GT$")) ||
                    strstr(sign, "$u7b$$u7b$"));
}

static void finish_demangling(const char *name, struct buffer *out)
{
    const size_t hashless = length_before_hash(name);
    const char *end = name + (hashless ? hashless : strlen(name));
    buffer_cut(out, 0);
    for (const char *at = name; at < end;) {
        char letter = 0;
        const size_t escape = read_escape(at, &letter);
        if (escape) {
            buffer_add_bytes(out, &letter, 1);
            at += escape;
        } else if (text_starts(at, "_$") && (at == name || at[-1] == ':')) {
            at++; /* a symbol's part may not start with an escape */
        } else if (text_starts(at, "..")) {
            buffer_add(out, "::");
            at += 2;
        } else {
            buffer_add_bytes(out, at++, 1);
        }
    }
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

static bool is_mangled(const char *name)
{
    return text_starts(skip_macos_prefix(name), "_Z") || text_starts(skip_macos_prefix(name), "_R");
}

bool demangle_applies(const char *name)
{
    return is_mangled(name) || is_half_demangled(name);
}

bool demangle(const char *name, enum name_detail detail, struct buffer *out)
{
    if (!is_mangled(name) && is_half_demangled(name)) {
        if (detail == DETAIL_LINKER)
            set_text(out, name);
        else
            finish_demangling(name, out);
        return true;
    }
    const char *start = skip_macos_prefix(name);
    const size_t length = is_mangled(name) ? strcspn(start, "@") : 0;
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
