#include "paths.h"

#include <ctype.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "runtime.h"

/* Where projects in any language keep their dependencies. */
static const struct directory vendored[] = {
    {"/vendor/", OWNER_LIBRARY},
    {"third_party/", OWNER_LIBRARY},
    {"/_deps/", OWNER_LIBRARY},
    {0},
};

size_t paths_library_length(const char *start)
{
    const size_t scope = *start == '@' && strchr(start, '/') ? strcspn(start, "/") + 1 : 0;
    const size_t length = scope + strcspn(start + scope, "/:)>@ ");
    for (size_t at = 1; at < length; at++)
        if ((start[at] == '-' && isdigit((unsigned char)start[at + 1])) ||
            (start[at] == '.' && start[length] != '/'))
            return at;
    return length;
}

static struct verdict settle_in(struct origins *origins, const struct directory *directory, const char *found)
{
    if (directory->library)
        return verdict_settle(origins, directory->owner, directory->library, strlen(directory->library));
    /* Packages nest, and the innermost is the owner. */
    for (const char *next; (next = strstr(found + 1, directory->marker));)
        found = next;
    found += strlen(directory->marker);
    for (int skipped = 0; skipped < directory->skipped && strchr(found, '/'); skipped++)
        found = strchr(found, '/') + 1;
    return verdict_settle(origins, directory->owner, found, paths_library_length(found));
}

static struct verdict judge_by(struct origins *origins, const struct directory *directory, const char *path)
{
    for (; directory && directory->marker; directory++) {
        const char *found = strstr(path, directory->marker);
        if (found)
            return settle_in(origins, directory, found);
    }
    return VERDICT_OPEN;
}

static struct verdict judge_path(struct origins *origins, const char *path)
{
    struct verdict verdict = VERDICT_OPEN;
    for (size_t i = 0; runtimes[i] && !verdict.is_settled; i++)
        verdict = judge_by(origins, runtimes[i]->directories, path);
    if (!verdict.is_settled)
        verdict = judge_by(origins, vendored, path);
    for (size_t i = 0; runtimes[i] && !verdict.is_settled; i++)
        if (runtimes[i]->judge_path)
            verdict = runtimes[i]->judge_path(origins, path);
    if (!verdict.is_settled && text_starts(path, "external/")) /* Bazel's */
        return settle_in(origins, &(struct directory){"external/", OWNER_LIBRARY}, path);
    return verdict;
}

struct verdict paths_judge(struct origins *origins, const char *path)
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

struct verdict paths_judge_binary(struct origins *origins, const char *path)
{
    const char *base = path_base(path);
    size_t length = 0;
    const struct lexicon_rule *rule = runtimes_find_word(origins, WORDS_BINARIES, base, ".-", &length);
    /* "libc-2.31.so" is the C library and "ld-linux-x86-64.so.2" the loader, but "node-exporter" is not Node.
     */
    if (rule && (base[length] != '-' || text_starts(base, "lib") || text_starts(base, "ld-") ||
                 isdigit((unsigned char)base[length + 1]))) {
        struct verdict verdict = verdict_settle(origins, rule->owner, base, strlen(base));
        verdict.origin.cause = rule->cause;
        return verdict;
    }
    if (text_ends(base, ".ko") || strstr(base, ".ko."))
        return VERDICT_KERNEL;
    if (!*base || *base == '[' || text_ends(base, ".map") || text_starts(base, "jitted-") ||
        text_is_one_of(base, "jit anon unknown"))
        return VERDICT_OPEN;
    const bool is_shared = text_ends(base, ".so") || strstr(base, ".so.") || text_ends(base, ".dylib") ||
                           text_ends(base, ".dll") || text_ends(base, ".node");
    const struct verdict placed = is_shared ? paths_judge(origins, path) : VERDICT_OPEN;
    if (placed.is_settled)
        return placed;
    return verdict_settle(origins, is_shared && is_installed(path) ? OWNER_LIBRARY : OWNER_USER, base,
                          strlen(base));
}
