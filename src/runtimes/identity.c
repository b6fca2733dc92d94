#include "ptui/runtimes/identity.h"

#include <ctype.h>

#include "ptui/base/demangle.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

enum file_role identity_file_role(const char *file)
{
    const char *extension = strrchr(path_base(file), '.');
    if (!extension)
        return strstr(file, "/c++/") ? FILE_INCLUDED : FILE_SCRIPT;
    if (text_equal(extension, ".go"))
        return FILE_OF_UNIQUE_NAMES;
    if (text_is_one_of(extension, ".c .cc .cpp .cxx .c++ .C .m .mm .cu"))
        return FILE_COMPILED;
    return text_is_one_of(extension, ".h .hh .hpp .hxx .tcc .inl .ipp .inc .def .y .l .s .S .rs")
               ? FILE_INCLUDED
               : FILE_SCRIPT;
}

/* Returns where the bracketed group that ends just before `end` opens. */
static const char *group_start(const char *text, const char *end)
{
    int depth = 0;
    do {
        end--;
        depth += strchr(")>}", *end) ? 1 : strchr("(<{", *end) ? -1 : 0;
    } while (depth > 0 && end > text);
    return end;
}

/* Adds the name of the function in which the lambda at `lambda` is written. */
static void add_host(struct buffer *out, const char *text, const char *lambda)
{
    static const char qualifier[] = " const";
    const char *end = lambda - strlen("::");
    if ((size_t)(end - text) > strlen(qualifier) && text_starts(end - strlen(qualifier), qualifier))
        end -= strlen(qualifier);
    while (end > text && strchr(")>", end[-1]))
        end = group_start(text, end);
    const char *start = end;
    while (start > text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    if (start < end)
        buffer_format(out, " in %.*s", (int)(end - start), start);
}

/* Returns the number of the lambda that `at` names, or NULL. GCC writes "{lambda(int)#2}", Clang "$_1". */
static const char *lambda_number(const char *at)
{
    if (text_starts(at, "$_"))
        return isdigit((unsigned char)at[2]) ? at + 2 : NULL;
    if (!text_starts(at, "{lambda"))
        return NULL;
    for (int depth = 0; *at; at++) {
        depth += *at == '{' ? 1 : *at == '}' ? -1 : 0;
        if (*at == '#' && depth == 1)
            return at + 1;
    }
    return NULL;
}

static void add_lambdas(struct buffer *out, const char *signature)
{
    enum { MOST_LAMBDAS = 16 };
    struct buffer one = {0};
    size_t count = 0;
    for (const char *at = signature; count < MOST_LAMBDAS && (at = strstr(at, "::"));) {
        at += strlen("::");
        const char *number = lambda_number(at);
        count += number || *at == '{';
        if (!number)
            continue;
        buffer_cut(&one, 0);
        buffer_format(&one, "lambda %.*s", (int)strspn(number, "0123456789"), number);
        add_host(&one, signature, at);
        if (!strstr(buffer_text(out), one.bytes))
            buffer_join(out, ", ", one.bytes);
    }
    buffer_free(&one);
}

static void add_parameters(struct buffer *out, const char *signature)
{
    const char *clone = strstr(signature, " [clone ");
    const char *end = clone ? clone : signature + strlen(signature);
    const char *close = memrchr(signature, ')', (size_t)(end - signature));
    if (!close || strchr(close, '>') || memchr(close, ':', (size_t)(end - close)))
        return;
    const char *open = group_start(signature, close + 1);
    if (*open != '(' || open == close)
        return;
    buffer_format(out, "%.*s", (int)(close - open - 1), open + 1);
    buffer_add(out, out->length ? "" : "void");
    buffer_add(out, text_starts(close, ") const") ? "; const" : "");
}

static bool is_template(const char *symbol, const char *file)
{
    struct buffer brief = {0}, whole = {0};
    const bool differs = demangle_function(symbol, file, DETAIL_SHORT, &brief) &&
                         demangle_function(symbol, file, DETAIL_TEMPLATES, &whole) &&
                         !text_equal(brief.bytes, whole.bytes);
    buffer_free(&whole);
    buffer_free(&brief);
    return differs;
}

void identity_variant(struct buffer *out, const char *symbol, const char *file, bool wants_parameters)
{
    struct buffer signature = {0};
    buffer_cut(out, 0);
    if (symbol && demangle_function(symbol, file, DETAIL_FULL, &signature)) {
        add_lambdas(out, signature.bytes);
        if (!out->length && wants_parameters && !is_template(symbol, file))
            add_parameters(out, signature.bytes);
    }
    buffer_free(&signature);
}

bool identity_is_blurred(const char *name, const char *symbol, bool has_start_line)
{
    return (symbol && strstr(symbol, "<lambda(")) || (!has_start_line && text_equal(name, "operator()"));
}
