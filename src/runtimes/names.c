#include "ptui/runtimes/names.h"

#include <ctype.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "runtime.h"

static bool is_capital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

bool name_is_anonymous(const char *name)
{
    if (*name == '[')
        return text_ends(name, "]");
    return strchr("(<{?ua", *name) &&
           (text_starts(name, "(anonymous:") || text_starts(name, "(anonymous function)") ||
            text_is_one_of(
                name,
                "(anonymous) <anonymous> anonymous <unknown> (unknown) unknown <lambda> {closure} ?? ???"));
}

const char *name_without_path(const char *name)
{
    /* A slash after a bracket or a space belongs to a type argument or to prose. */
    const char *slash = memrchr(name, '/', strcspn(name, "([< "));
    return slash && slash[1] ? slash + 1 : name;
}

/* Returns the length of "http." in a name without a path, or 0. */
static size_t qualifier_length(const char *name)
{
    const size_t length = strcspn(name, ".([< :");
    return length && name[length] == '.' && name[length + 1] ? length + 1 : 0;
}

const char *name_without_package(const char *name)
{
    name = name_without_path(name);
    return name + qualifier_length(name);
}

/* "java.util.HashMap.get" and "java/util/HashMap.get": all that stands before the class. */
static size_t java_package_length(const char *name)
{
    const size_t length = strcspn(name, "([< :");
    const char *slash = memchr(name, '/', length);
    if (slash && memchr(name, '.', (size_t)(slash - name)))
        return 0; /* a Go module starts with a host name */
    for (size_t at = 1; at + 1 < length; at++)
        if (name[at] == (slash ? '/' : '.') && is_capital(name[at + 1]))
            return memchr(name + at + 1, '.', length - at - 1) ? at : 0;
    return 0;
}

static size_t go_package_length(const char *name)
{
    const char *last = name_without_path(name);
    const size_t length = qualifier_length(last);
    return length ? (size_t)(last - name) + length - 1 : 0;
}

/* Returns the type in the name of a function that Go made to compare or hash it, or else the name. */
static const char *skip_go_helper(const char *name)
{
    static const char *const prefixes[] = {"type:.eq.", "type:.hash.", "type..eq.", "type..hash."};
    for (size_t i = 0; *name == 't' && i < COUNT_OF(prefixes); i++) {
        if (text_starts(name, prefixes[i])) {
            name += strlen(prefixes[i]);
            return name + strspn(name, "[]*0123456789");
        }
    }
    return name;
}

/* Turns the directory of a Go file into the path by which its package is imported, where it shows that. */
static void directory_to_import_path(struct buffer *directory)
{
    static const char modules[] = "/pkg/mod/", sources[] = "/src/";
    static const char standard[] = "runtime internal crypto math hash reflect syscall sync vendor cmd";
    const char *start = strstr(directory->bytes, modules);
    start = start ? start + strlen(modules) : directory->bytes;
    /* Go itself may be a module. */
    const char *in_root = NULL;
    for (const char *at = start; (at = strstr(at, sources)); at++)
        if (text_among(standard, at + strlen(sources), strcspn(at + strlen(sources), "/")))
            in_root = at + strlen(sources);
    start = in_root ? in_root : start;
    const char *version = strstr(start, "@v");
    struct buffer path = {0};
    buffer_add_bytes(&path, start, version ? (size_t)(version - start) : strlen(start));
    buffer_add(&path, version ? version + strcspn(version, "/") : "");
    SWAP(struct buffer, *directory, path);
    buffer_free(&path);
}

void name_package(struct buffer *out, const char *name, const char *file)
{
    static const char dotnet_namespace[] = "|ns:";
    const char *extension = strrchr(path_base(file), '.');
    const bool is_go = extension && (text_equal(extension, ".go") || text_equal(extension, ".s"));
    const bool maybe_go = !extension || is_go;
    const bool maybe_java =
        !extension || (!is_go && text_is_one_of(extension, ".java .kt .scala .groovy .clj"));
    name = skip_go_helper(name);
    const char *sign = strpbrk(name, "|\\:"); /* which most names lack */
    const char *marked = sign ? strstr(sign, dotnet_namespace) : NULL,
               *backslash = sign ? strrchr(sign, '\\') : NULL;
    size_t length = 0;
    if (marked) {
        name = marked + strlen(dotnet_namespace);
        length = strcspn(name, " ");
    } else if (backslash) {
        length = (size_t)(backslash - name);
    } else if (sign && strstr(sign, "::") && !(extension && text_is_one_of(extension, ".php .jl"))) {
        name += strspn(name, "<&*");
        length = strcspn(name, ":<( ");
        length = name[length] == ':' ? length : 0;
    } else {
        length = maybe_java ? java_package_length(name) : 0;
        length = !length && maybe_go ? go_package_length(name) : length;
    }
    buffer_cut(out, 0);
    buffer_add_bytes(out, name, length);
    if (length || path_base(file) == file)
        return;
    path_directory(out, file);
    if (is_go || text_ends(out->bytes, "/src/runtime/cgo"))
        directory_to_import_path(out);
}

static bool is_generated(const char *identifier)
{
    static const char stems[] =
        "func gowrap deferwrap init lambda operator closure anonymous constructor __invoke";
    size_t length = strlen(identifier);
    while (length && isdigit((unsigned char)identifier[length - 1]))
        length--;
    return !length || text_among(stems, identifier, length);
}

void name_identifier(struct buffer *out, const char *name)
{
    buffer_cut(out, 0);
    buffer_add(out, "");
    int depth = 0;
    bool plain = true;
    for (const char *at = name_without_path(name); *at && plain; at++) {
        depth += strchr("([<", *at) ? 1 : strchr(")]>", *at) ? -1 : 0;
        if (depth || strchr(")]>", *at))
            continue;
        if (strchr(".:\\", *at))
            buffer_cut(out, 0);
        else if (isalnum((unsigned char)*at) || *at == '_')
            buffer_add_bytes(out, at, 1);
        else
            plain = false;
    }
    if (!plain || depth || is_generated(out->bytes) || text_starts(name, "_Z") || text_starts(name, "_R"))
        buffer_cut(out, 0);
}

bool name_repeats_without_recursion(const char *name)
{
    for (size_t i = 0; runtimes[i]; i++)
        if (runtimes[i]->top_level && *name == *runtimes[i]->top_level &&
            text_equal(name, runtimes[i]->top_level))
            return true;
    return false;
}

size_t name_deferring_length(const char *name)
{
    size_t answer = 0;
    for (size_t i = 0; runtimes[i] && !answer; i++)
        if (runtimes[i]->deferring_length)
            answer = runtimes[i]->deferring_length(name);
    return answer;
}
