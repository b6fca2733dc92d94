#include "go_places.h"

#include <glob.h>
#include <limits.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/source/file.h"

static void add_directory(struct go_places *go, text_vec *list, const char *parent, const char *child)
{
    struct buffer path = {0};
    char real[PATH_MAX];
    if (parent && *parent)
        path_join(&path, parent, child);
    if (path.length && realpath(path.bytes, real) && intern_find_text(&go->strings, real) == NONE)
        vec_push(list, intern_keep(&go->strings, real));
    buffer_free(&path);
}

static void add_root(struct go_places *go, const char *root)
{
    struct buffer path = {0};
    path_join(&path, root, "src/runtime/proc.go");
    if (access(path.bytes, F_OK) == 0)
        add_directory(go, &go->roots, root, "src");
    buffer_free(&path);
}

static void add_roots_like(struct go_places *go, const char *parent, const char *pattern)
{
    struct buffer path = {0};
    path_join(&path, parent, pattern);
    glob_t found;
    if (glob(path.bytes, 0, NULL, &found) == 0)
        for (size_t i = found.gl_pathc; i-- > 0;)
            add_root(go, found.gl_pathv[i]);
    globfree(&found);
    buffer_free(&path);
}

void go_places_init(struct go_places *go)
{
    struct buffer item = {0}, path = {0};
    const char *home = getenv("HOME"), *root = getenv("GOROOT");
    add_directory(go, &go->module_caches, getenv("GOMODCACHE"), ".");
    for (const char *list = getenv("GOPATH"); text_next_item(&list, ':', &item);)
        add_directory(go, &go->module_caches, item.bytes, "pkg/mod");
    add_directory(go, &go->module_caches, home, "go/pkg/mod");

    if (root && *root)
        add_root(go, root);
    for (const char *list = getenv("PATH"); text_next_item(&list, ':', &item);) {
        char real[PATH_MAX];
        path_join(&path, item.bytes, "go");
        if (realpath(path.bytes, real)) {
            path_directory(&item, real);
            add_roots_like(go, item.bytes, "..");
            add_roots_like(go, item.bytes, "../go");
        }
    }
    /* The profile may come from another release than the one in use; the finder takes the one that fits. */
    for (size_t i = 0; i < go->module_caches.count; i++)
        add_roots_like(go, go->module_caches.items[i], "golang.org/toolchain@*");
    if (home)
        add_roots_like(go, home, "sdk/go*");
    add_root(go, "/usr/local/go");
    add_roots_like(go, "/usr/lib", "go*");
    buffer_free(&path);
    buffer_free(&item);
}

static const char *read_module_name(struct go_places *go, const char *path)
{
    static const char directive[] = "module";
    struct error ignored;
    struct source_file *file = source_read(path, &ignored);
    const char *name = NULL;
    for (int32_t number = 1; !name && source_has_line(file, number); number++) {
        const char *line = source_line(file, number), *at = line + strspn(line, " \t");
        const size_t gap = text_starts(at, directive) ? strspn(at + strlen(directive), " \t\"") : 0;
        if (!gap)
            continue;
        at += strlen(directive) + gap;
        name = intern_text(&go->strings, intern_add(&go->strings, at, strcspn(at, " \t\"")));
    }
    source_free(file);
    return name;
}

const char *go_places_add_module(struct go_places *go, const char *directory)
{
    char root[PATH_MAX];
    if (!realpath(directory, root))
        return NULL;
    struct buffer path = {0};
    const char *name = NULL;
    while (!name && *root) {
        path_join(&path, root, "go.mod");
        name = read_module_name(go, path.bytes);
        if (!name)
            root[path_base(root) - root - 1] = '\0';
    }
    buffer_free(&path);
    if (!name)
        return NULL;
    vec_push(&go->modules, (struct go_module){name, intern_keep(&go->strings, root)});
    return vec_last(&go->modules).directory;
}

struct expansion {
    struct arena *arena;
    text_vec *paths;
    struct buffer path;
};

static void propose(struct expansion *expansion, const char *directory, const char *name)
{
    path_join(&expansion->path, directory, name);
    vec_push(expansion->paths, arena_text(expansion->arena, expansion->path.bytes));
}

static const char *after_last(const char *text, const char *marker)
{
    const char *rest = NULL;
    for (const char *at = text; (at = strstr(at, marker)); at++)
        rest = at + strlen(marker);
    return rest;
}

static void expand_in_modules(const struct go_places *go, const char *import_path,
                              struct expansion *expansion)
{
    /* vendor/ has neither versions nor the module cache's way of writing capitals. */
    struct buffer vendored = {0};
    buffer_add(&vendored, "vendor/");
    for (const char *at = import_path; *at;) {
        if (*at == '@') {
            at += strcspn(at, "/");
        } else if (*at == '!' && at[1] >= 'a' && at[1] <= 'z') {
            buffer_format(&vendored, "%c", at[1] - 'a' + 'A');
            at += 2;
        } else {
            buffer_add_bytes(&vendored, at++, 1);
        }
    }
    for (size_t i = 0; i < go->modules.count; i++) {
        const struct go_module *module = &go->modules.items[i];
        const char *rest = import_path + (text_starts(import_path, module->name) ? strlen(module->name) : 0);
        if (rest != import_path && (*rest == '/' || *rest == '@'))
            propose(expansion, module->directory, rest + strcspn(rest, "/"));
        else if (memchr(import_path, '.', strcspn(import_path, "/")))
            propose(expansion, module->directory, vendored.bytes);
    }
    buffer_free(&vendored);
}

static void expand_in_caches(const struct go_places *go, const char *import_path, struct expansion *expansion)
{
    const char *version = strchr(import_path, '@');
    if (!version)
        return;
    const char *module_end = strchrnul(version, '/');
    struct buffer escaped = {0};
    for (const char *at = import_path; *at; at++) {
        if (at < module_end && *at >= 'A' && *at <= 'Z')
            buffer_format(&escaped, "!%c", *at - 'A' + 'a');
        else
            buffer_add_bytes(&escaped, at, 1);
    }
    for (size_t i = 0; i < go->module_caches.count; i++)
        propose(expansion, go->module_caches.items[i], escaped.bytes);
    buffer_free(&escaped);
}

/* Returns the path within the standard library, if `recorded` looks like one. */
static const char *standard_path(const char *recorded)
{
    const char *source = strstr(recorded, "/src/");
    const char *rest = *recorded != '/' && *recorded != '$' && !strchr(recorded, ':') ? recorded : NULL;
    if (!rest && source &&
        (memmem(recorded, (size_t)(source - recorded), "go", 2) || text_starts(recorded, "$GOROOT")))
        rest = source + strlen("/src/");
    const size_t first = rest ? strcspn(rest, "/") : 0;
    return rest && rest[first] && !memchr(rest, '.', first) ? rest : NULL;
}

size_t go_places_expand(struct go_places *go, const char *recorded, struct arena *arena, text_vec *paths)
{
    if (!text_ends(recorded, ".go") && !text_ends(recorded, ".s"))
        return 0;
    struct expansion expansion = {arena, paths, {0}};
    const char *import_path = after_last(recorded, "/pkg/mod/"), *standard = standard_path(recorded);
    import_path = import_path ? import_path : after_last(recorded, "/vendor/");
    import_path = import_path ? import_path : recorded;
    if (*import_path != '/')
        expand_in_modules(go, import_path, &expansion);
    const size_t in_modules = paths->count;
    if (*import_path != '/')
        expand_in_caches(go, import_path, &expansion);
    for (size_t i = 0; standard && i < go->roots.count; i++)
        propose(&expansion, go->roots.items[i], standard);
    buffer_free(&expansion.path);
    return in_modules;
}

void go_places_free(struct go_places *go)
{
    vec_free(&go->modules);
    vec_free(&go->roots);
    vec_free(&go->module_caches);
    intern_free(&go->strings);
}
