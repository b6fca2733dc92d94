/* What a file's place on the disk says about whose it is. */
#include <ctype.h>

#include "origin_guess.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

struct place {
    const char *marker;
    enum owner owner;
    int skipped;         /* directories between the marker and the one that names the library */
    const char *library; /* or NULL for that directory */
};

/* The first that a path contains decides. */
static const struct place places[] = {
    {"node_modules/", OWNER_LIBRARY, 0, NULL},
    {"site-packages/", OWNER_LIBRARY, 0, NULL},
    {"dist-packages/", OWNER_LIBRARY, 0, NULL},
    {"lib/python2", OWNER_STANDARD, 1, NULL},
    {"lib/python3", OWNER_STANDARD, 1, NULL},
    {"lib64/python3", OWNER_STANDARD, 1, NULL},
    {"<frozen ", OWNER_STANDARD, 0, NULL},
    {"node:internal/", OWNER_RUNTIME, 0, NULL},
    {"/registry/src/", OWNER_LIBRARY, 1, NULL},
    {"cargo/git/checkouts/", OWNER_LIBRARY, 0, NULL},
    {"/rust/deps/", OWNER_STANDARD, 0, NULL},
    {"/rustc/", OWNER_STANDARD, 2, NULL},
    {"/rustlib/src/rust/", OWNER_STANDARD, 1, NULL},
    {"/include/c++/", OWNER_STANDARD, 0, "std"},
    {"/libstdc++-v3/", OWNER_STANDARD, 0, "std"},
    {"/lib/gcc/", OWNER_RUNTIME, 0, NULL},
    {"/lib/clang/", OWNER_RUNTIME, 0, NULL},
    {"/glibc-", OWNER_RUNTIME, 0, NULL},
    {"sysdeps/", OWNER_RUNTIME, 0, NULL},
    {"-linux-gnu/bits/", OWNER_RUNTIME, 0, NULL},
    {"/usr/include/bits/", OWNER_RUNTIME, 0, NULL},
    {"/usr/include/", OWNER_LIBRARY, 0, NULL},
    {"/usr/local/include/", OWNER_LIBRARY, 0, NULL},
    {"/lib/jvm/", OWNER_RUNTIME, 0, NULL},
    {"/gems/", OWNER_LIBRARY, 0, NULL},
    {"/lib/ruby/", OWNER_STANDARD, 1, NULL},
    {"<internal:", OWNER_RUNTIME, 0, NULL},
    {".julia/packages/", OWNER_LIBRARY, 0, NULL},
    {"/julia/stdlib/", OWNER_STANDARD, 1, NULL},
    {"/julia/base/", OWNER_STANDARD, 0, "Base"},
    {"/julialang/", OWNER_RUNTIME, 0, NULL},
    {"/pkg/mod/", OWNER_LIBRARY, 2, NULL},
    {"/vendor/", OWNER_LIBRARY, 0, NULL},
    {"third_party/", OWNER_LIBRARY, 0, NULL},
    {"/_deps/", OWNER_LIBRARY, 0, NULL},
};

/* Returns the length of the name in "serde-1.0.2/", "six.py" or "@babel/core/". */
static size_t library_length(const char *start)
{
    const size_t scope = *start == '@' && strchr(start, '/') ? strcspn(start, "/") + 1 : 0;
    const size_t length = scope + strcspn(start + scope, "/:)>@ ");
    for (size_t at = 1; at < length; at++)
        if ((start[at] == '-' && isdigit((unsigned char)start[at + 1])) ||
            (start[at] == '.' && start[length] != '/'))
            return at;
    return length;
}

static struct verdict settle_in(struct origins *origins, const struct place *place, const char *found)
{
    if (place->library)
        return origin_settle(origins, place->owner, place->library, strlen(place->library));
    /* Packages nest, and the innermost is the owner. */
    for (const char *next; (next = strstr(found + 1, place->marker));)
        found = next;
    found += strlen(place->marker);
    for (int skipped = 0; skipped < place->skipped && strchr(found, '/'); skipped++)
        found = strchr(found, '/') + 1;
    return origin_settle(origins, place->owner, found, library_length(found));
}

bool origin_is_built_in(const char *path)
{
    return (text_starts(path, "node:") || text_starts(path, "bun:") || text_starts(path, "ext:")) &&
           strchr(path, ':')[1] != ':';
}

static struct verdict judge_path(struct origins *origins, const char *path)
{
    for (size_t at = 0; at < COUNT_OF(places); at++) {
        const char *found = strstr(path, places[at].marker);
        if (found)
            return settle_in(origins, &places[at], found);
    }
    if (origin_is_built_in(path))
        return origin_settle(origins, text_starts(path, "ext:") ? OWNER_RUNTIME : OWNER_STANDARD, path,
                             strcspn(path, ":") + 1 + library_length(strchr(path, ':') + 1));
    if (text_starts(path, "native ") || (text_starts(path, "internal/") && strstr(path, ".js")))
        return origin_settle(origins, OWNER_RUNTIME, "", 0);
    if (text_starts(path, "external/"))
        return settle_in(origins, &(struct place){"external/", OWNER_LIBRARY, 0, NULL}, path);
    return VERDICT_OPEN;
}

struct verdict origin_of_path(struct origins *origins, const char *path)
{
    if (!strchr(path, '\\'))
        return judge_path(origins, path);
    char *copy = memory_copy_text(path);
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
    const struct verdict verdict = judge_path(origins, copy);
    free(copy);
    return verdict;
}

/* A shared library anywhere else was probably built with the program. */
static bool is_installed(const char *path)
{
    static const char *const directories[] = {"/usr/lib", "/usr/local/", "/usr/grte/", "/lib/",
                                              "/lib64/",  "/lib32/",     "/opt/",      "/nix/",
                                              "/snap/",   "/System/",    "C:\\Windows"};
    for (size_t at = 0; at < COUNT_OF(directories); at++)
        if (text_starts(path, directories[at]))
            return true;
    return path_base(path) == path || strstr(path, "conda") || strstr(path, "-linux-gnu/lib");
}

struct verdict origin_of_binary(struct origins *origins, const struct lexicon *binaries, const char *path)
{
    const char *base = path_base(path);
    size_t length = 0;
    const struct lexicon_rule *rule = lexicon_find(binaries, base, ".-", &length);
    /* "libc-2.31.so" is the C library and "ld-linux-x86-64.so.2" the loader, but "node-exporter" is not Node.
     */
    if (rule && (base[length] != '-' || text_starts(base, "lib") || text_starts(base, "ld-") ||
                 isdigit((unsigned char)base[length + 1]))) {
        struct verdict verdict = origin_settle(origins, rule->owner, base, strlen(base));
        verdict.origin.cause = rule->cause;
        return verdict;
    }
    if (text_ends(base, ".ko") || strstr(base, ".ko."))
        return (struct verdict){.origin = {OWNER_RUNTIME, CAUSE_SYSTEM_CALLS, NULL}, .is_settled = true};
    if (!*base || *base == '[' || text_ends(base, ".map") || text_starts(base, "jitted-") ||
        text_is_one_of(base, "jit anon unknown"))
        return VERDICT_OPEN;
    const bool is_shared = text_ends(base, ".so") || strstr(base, ".so.") || text_ends(base, ".dylib") ||
                           text_ends(base, ".dll") || text_ends(base, ".node");
    const struct verdict placed = is_shared ? origin_of_path(origins, path) : VERDICT_OPEN;
    if (placed.is_settled)
        return placed;
    return origin_settle(origins, is_shared && is_installed(path) ? OWNER_LIBRARY : OWNER_USER, base,
                         strlen(base));
}
