#include "ptui/profile/jit_name.h"

#include <ctype.h>
#include <inttypes.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"

void jit_name_script_path(struct buffer *out, const char *url)
{
    buffer_cut(out, 0);
    if (!text_starts(url, "file://")) {
        buffer_add(out, url);
        return;
    }
    url += strlen(text_starts(url, "file://localhost/") ? "file://localhost" : "file://");
    url += url[0] == '/' && isalpha((unsigned char)url[1]) && url[2] == ':';
    for (; *url && *url != '?'; url++) {
        char letter = *url;
        if (letter == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]) &&
            !text_starts(url, "%00")) {
            letter = (char)strtol((const char[]){url[1], url[2], '\0'}, NULL, 16);
            url += 2;
        }
        buffer_add_bytes(out, &letter, 1);
    }
}

void jit_name_anonymous(struct buffer *out, const char *file, int32_t line, int32_t column)
{
    enum { LONGEST_FILE = 400 };
    const size_t length = strcspn(file, "?");
    buffer_cut(out, 0);
    buffer_add(out, "(anonymous");
    if (length)
        buffer_format(out, ":%.*s", length < LONGEST_FILE ? (int)length : LONGEST_FILE, file);
    if (line)
        buffer_format(out, ":%" PRId32, line);
    if (line && column)
        buffer_format(out, ":%" PRId32, column);
    buffer_add(out, ")");
}

static uint32_t keep(struct profile *profile, const char *start, const char *end)
{
    return intern_add(&profile->strings, start, (size_t)(end - start));
}

static bool cut_suffix(struct buffer *text, const char *suffix)
{
    const bool has_it = text_ends(buffer_text(text), suffix);
    if (has_it)
        buffer_cut(text, text->length - strlen(suffix));
    return has_it;
}

/* Takes ":12" off the end, if it is there. A negative number stands for none. */
static bool cut_position(struct buffer *text, int32_t *position)
{
    const char *colon = strrchr(buffer_text(text), ':');
    int64_t number = 0;
    if (!colon || !text_to_integer(colon + 1, &number) || number > INT32_MAX)
        return false;
    *position = number > 0 ? (int32_t)number : 0;
    buffer_cut(text, (size_t)(colon - text->bytes));
    return true;
}

/* Returns what follows the kind of code and its tier, or NULL. */
static const char *skip_v8_tag(const char *symbol)
{
    const char *at = symbol + strspn(symbol, "abcdefghijklmnopqrstuvwxyzCEFIJLS");
    if (*at != ':' || at[1] == ':' ||
        !text_among("JS LazyCompile Function InterpretedFunction Script Eval", symbol, (size_t)(at - symbol)))
        return NULL;
    at++;
    if (*at && strchr("~^+*", *at))
        at += 1 + (at[1] == '\'');
    return at;
}

/* Returns the blank before the script, or NULL. Both a name and a path may have blanks of their own. */
static const char *find_v8_script(const char *text)
{
    for (const char *at = text; (at = strchr(at, ' ')); at++)
        if (at == text || at[1] == '/' || text_starts(at, " file://") ||
            (isalpha((unsigned char)at[1]) && text_starts(at + 2, ":\\")))
            return at;
    return strrchr(text, ' ');
}

static bool parse_v8(struct profile *profile, const char *symbol, jit_functions *functions)
{
    const char *rest = skip_v8_tag(symbol);
    if (!rest || !*rest)
        return false;
    struct buffer text = {0}, path = {0};
    struct function function = {0};
    int32_t column = 0;
    buffer_add(&text, rest);
    if (strchr(rest, ' ') && cut_position(&text, &column) && !cut_position(&text, &function.start_line))
        SWAP(int32_t, column, function.start_line);
    const char *blank = text.length < strlen(rest) || *rest == ' ' ? find_v8_script(text.bytes) : NULL;
    if (blank) {
        jit_name_script_path(&path, blank + 1);
        buffer_cut(&text, (size_t)(blank - text.bytes));
    } else if (!cut_suffix(&text, "-liftoff")) { /* WebAssembly's tiers */
        (void)cut_suffix(&text, "-turbofan");
    }
    if (!text.length)
        jit_name_anonymous(&text, path_base(buffer_text(&path)), function.start_line, column);
    function.name = profile_intern(profile, text.bytes);
    function.file = profile_intern(profile, buffer_text(&path));
    vec_push(functions, function);
    buffer_free(&text);
    buffer_free(&path);
    return true;
}

static bool parse_python(struct profile *profile, const char *symbol, jit_functions *functions)
{
    if (!text_starts(symbol, "py::"))
        return false;
    /* C++ has namespaces called py too. */
    const char *name = symbol + strlen("py::"), *colon = name + strcspn(name, ":(");
    if (colon == name || *colon != ':' || colon[1] == ':')
        return false;
    const struct function function = {.name = keep(profile, name, colon),
                                      .file = profile_intern(profile, colon + 1)};
    vec_push(functions, function);
    return true;
}

/* Returns what follows the result's type and the assembly in "void [Shop] Shop.Cart::Add()", or NULL. */
static const char *find_dotnet_method(const char *symbol)
{
    const char *scope = strstr(symbol, "::");
    for (const char *at = symbol; scope && (at = strstr(at, " [")) && at < scope;) {
        at += 1 + strcspn(at + 1, " ");
        if (*at && at[-1] == ']' && at < scope)
            return at + 1;
    }
    return NULL;
}

static bool parse_dotnet(struct profile *profile, const char *symbol, jit_functions *functions)
{
    static const char tiers[] = "PreJIT ReadyToRun MinOptJitted QuickJitted Optimized OptimizedTier1 "
                                "OptimizedTier1OSR InstrumentedTier InstrumentedTierOptimized Tier0 Tier1 "
                                "Unknown";
    const char *end = symbol + strlen(symbol), *open = strrchr(symbol, '[');
    const bool has_tier = open && open > symbol && open[-1] == ')' && end[-1] == ']' &&
                          text_among(tiers, open + 1, (size_t)(end - open) - 2);
    end = has_tier ? open : end;
    const char *method = open && end > symbol && end[-1] == ')' ? find_dotnet_method(symbol) : NULL;
    /* C++ has "f() [clone .cold]", and arrays among template arguments. */
    if (method && !has_tier && strcspn(method, "<>,") < strcspn(method, "."))
        method = NULL;
    if (!method && !has_tier)
        return false;
    vec_push(functions, (struct function){.name = keep(profile, method ? method : symbol, end)});
    return true;
}

/* Returns the ";" that ends the class in "Lshop/Cart;::add", or NULL. */
static char *find_descriptor_end(char *method)
{
    char *end = method + strcspn(method, ";(<[ ");
    return *method == 'L' && end > method + 1 && (text_starts(end, ";::") || text_starts(end, ";.")) ? end
                                                                                                     : NULL;
}

/* Whether the text is a class and a method, in any of perf-map-agent's styles. */
static bool is_jvm_method(const char *text)
{
    const size_t length = strcspn(text, "(");
    const char *angle = memchr(text, '<', length);
    return (isalpha((unsigned char)*text) || *text == '_' || *text == '$') && strcspn(text, ".:") < length &&
           strcspn(text, " ,*&") >= length && !text_ends(text, "operator") &&
           (!angle || text_starts(angle, "<init>") || text_starts(angle, "<clinit>"));
}

/* Takes "(Cart.java:12)" off the end. */
static void take_jvm_source(struct profile *profile, struct buffer *method, struct function *function)
{
    const char *open = strrchr(method->bytes, '(');
    if (!open || !strchr(open, ':') || !cut_suffix(method, ")"))
        return;
    if (!cut_position(method, &function->start_line)) {
        buffer_add(method, ")");
        return;
    }
    function->file = profile_intern(profile, open + 1);
    buffer_cut(method, (size_t)(open - method->bytes));
}

/* The parameters' descriptor stays, since it tells overloads apart. */
static struct function jvm_function(struct profile *profile, struct buffer *method)
{
    struct function function = {0};
    if (!cut_suffix(method, "_[j]"))
        (void)cut_suffix(method, "_[i]");
    take_jvm_source(profile, method, &function);
    char *name = method->bytes, *end = find_descriptor_end(name);
    if (end) {
        const char *member = end + strlen(end[1] == '.' ? ";." : ";::");
        for (char *at = ++name; (at = memchr(at, '/', (size_t)(end - at)));)
            *at = '.';
        *end = '.';
        memmove(end + 1, member, strlen(member) + 1);
    }
    function.name = profile_intern(profile, name);
    return function;
}

/* Moves the text up to the next `separator` to `part`. False after the last. */
static bool next_part(const char **rest, const char *separator, struct buffer *part)
{
    if (!*rest)
        return false;
    const char *end = strstr(*rest, separator);
    buffer_cut(part, 0);
    buffer_add_bytes(part, *rest, end ? (size_t)(end - *rest) : strlen(*rest));
    *rest = end ? end + strlen(separator) : NULL;
    return true;
}

/* perf-map-agent writes inlining as "outer->inner" or as "inner in outer". */
static bool parse_jvm(struct profile *profile, const char *symbol, jit_functions *functions)
{
    const bool has_arrow = strstr(symbol, "->") != NULL, is_chain = has_arrow || strstr(symbol, " in ");
    if (!is_chain && *symbol != 'L' && !text_ends(symbol, "_[j]"))
        return false;
    const char *separator = has_arrow ? "->" : " in ";
    struct buffer part = {0};
    bool fits = true;
    for (const char *rest = symbol; fits && next_part(&rest, separator, &part);)
        fits = part.length && (find_descriptor_end(part.bytes) ||
                               ((is_chain || text_ends(symbol, "_[j]")) && is_jvm_method(part.bytes) &&
                                !strchr(part.bytes, '(') == !strchr(part.bytes, ')')));
    for (const char *rest = symbol; fits && next_part(&rest, separator, &part);)
        vec_push(functions, jvm_function(profile, &part));
    for (size_t i = 0; has_arrow && i < functions->count / 2; i++)
        SWAP(struct function, functions->items[i], functions->items[functions->count - 1 - i]);
    buffer_free(&part);
    return fits;
}

bool jit_name_parse(struct profile *profile, const char *symbol, jit_functions *functions)
{
    functions->count = 0;
    return parse_v8(profile, symbol, functions) || parse_python(profile, symbol, functions) ||
           parse_dotnet(profile, symbol, functions) || parse_jvm(profile, symbol, functions);
}

bool jit_name_place(struct profile *profile, jit_functions *functions, size_t index, const char *file)
{
    struct function *function = &functions->items[index];
    if (index || !*file)
        return false;
    if (!function->file)
        function->file = profile_intern(profile, file);
    /* V8 gives the lines of what it inlined, which may be of another file. */
    return text_equal(path_base(profile_text(profile, function->file)), path_base(file));
}
