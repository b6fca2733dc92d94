/* Finds a function's entry in the glossary, however the compiler has decorated its name. */
#include "glossary_table.h"
#include "parts.h"
#include "ptui/base/text.h"

enum { KEY_SIZE = 256 };

static const struct {
    const char *prefix;
    enum glossary_package package;
} packages[] = {
    {"runtime.", IN_RUNTIME},
    {"runtime/pprof.", IN_PPROF},
    {"runtime/internal/atomic.", IN_ATOMIC},
    {"runtime/internal/syscall.", IN_SYSCALL},
    {"internal/runtime/atomic.", IN_ATOMIC},
    {"internal/runtime/maps.", IN_MAPS},
    {"internal/runtime/syscall.", IN_SYSCALL},
    {"internal/runtime/syscall/linux.", IN_SYSCALL},
    {"internal/abi.", IN_ABI},
    {"internal/bytealg.", IN_BYTEALG},
    {"internal/chacha8rand.", IN_RANDOM},
    {"internal/sync.", IN_SYNC},
    {"sync.", IN_SYNC},
};

static const struct glossary_entry *const tables[] = {glossary_memory, glossary_scheduler, glossary_language};

/* Moves `*name` past its package. */
static enum glossary_package take_package(const char **name)
{
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        if (text_starts(*name, packages[i].prefix)) {
            *name += strlen(packages[i].prefix);
            return packages[i].package;
        }
    }
    return IN_ASSEMBLY;
}

/* Spells `name` as the tables do: "(*T[int]).f.abi0" is "T.f". False if it is too long to be in them. */
static bool make_key(const char *name, char key[KEY_SIZE])
{
    size_t length = 0, depth = 0;
    for (; *name && strcmp(name, ".abi0") != 0; name++) {
        if (*name == '[')
            depth++;
        else if (*name == ']' && depth > 0)
            depth--;
        else if (depth == 0 && !strchr("(*)", *name))
            key[length++] = *name;
        if (length == KEY_SIZE)
            return false;
    }
    key[length] = '\0';
    return length > 0;
}

/* How closely the `length` bytes at `pattern` match: 0 if not at all, and more for a longer or whole name. */
static size_t closeness(const char *pattern, size_t length, const char *key, enum glossary_package package)
{
    const bool open = pattern[length - 1] == '*';
    const size_t fixed = open ? length - 1 : length;
    if (strncmp(key, pattern, fixed) != 0)
        return 0;
    if (key[fixed] == '\0')
        return 2 * fixed + 2;
    /* Without a package only the whole name is safe: "gogo.Marshal" is somebody's own function. */
    if (package == IN_ASSEMBLY)
        return 0;
    if (key[fixed] == '.')
        return 2 * fixed + 2;
    return open ? 2 * fixed + 1 : 0;
}

static size_t entry_closeness(const struct glossary_entry *entry, const char *key,
                              enum glossary_package package)
{
    size_t best = 0;
    for (const char *pattern = entry->names; *pattern; pattern += strspn(pattern, " ")) {
        const size_t length = strcspn(pattern, " ");
        const size_t found = closeness(pattern, length, key, package);
        if (found > best)
            best = found;
        pattern += length;
    }
    return best;
}

const char *go_glossary_explain(const char *name)
{
    const enum glossary_package package = take_package(&name);
    char key[KEY_SIZE];
    /* A slash means that what looked like a package began a module's path, as in "runtime.link/api.F". */
    if (!make_key(name, key) || strchr(key, '/'))
        return NULL;

    const char *text = NULL;
    size_t best = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct glossary_entry *entry = tables[i]; entry->names; entry++) {
            const size_t found = entry->packages & package ? entry_closeness(entry, key, package) : 0;
            if (found > best) {
                best = found;
                text = entry->text;
            }
        }
    }
    return text;
}
