/* Go's functions, judged a package at a time. The user's are main and the main module. */
#include "parts.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

/* How well a function's file shows where its package is. Inlining and go:linkname put some functions
 * in the files of other packages. */
enum evidence { EVIDENCE_NONE, EVIDENCE_ANY_FILE, EVIDENCE_FITTING_FILE };

struct package {
    const char *path, *file;
    enum evidence evidence;
    uint32_t functions;
    bool is_tested, has_test_main;
    bool is_doubtful; /* its file would look the same in the main module and in a dependency */
    struct verdict verdict;
};

struct go {
    struct origins *origins;
    struct lexicon runtime, standard, known;
    struct intern paths;
    VEC(struct package) packages; /* by id in `paths` */
    const char *root;             /* what stands before "runtime/proc.go" */
    size_t root_length;
};

/* Returns the length of the import path that the name starts with, or 0. */
static size_t package_length(const char *name)
{
    const size_t end = strcspn(name, "([< :;");
    const char *slash = memrchr(name, '/', end);
    const char *last = slash ? slash : name;
    const char *dot = memchr(last, '.', end - (size_t)(last - name));
    return dot ? (size_t)(dot - name) : 0;
}

static bool has_host(const char *path)
{
    return path[strcspn(path, "./")] == '.';
}

/* Guesses how much of an import path names its module. */
static size_t module_length(const char *path)
{
    size_t length = strcspn(path, "/");
    int more = has_host(path) || text_starts(path, "cmd/");
    more += text_among("github.com gitlab.com bitbucket.org codeberg.org golang.org", path, length);
    for (; more && path[length]; more--)
        length += 1 + strcspn(path + length + 1, "/");
    if (text_starts(path + length, "/v")) {
        const size_t end = length + 2 + strspn(path + length + 2, "0123456789");
        if (end > length + 2 && (!path[end] || path[end] == '/'))
            return end;
    }
    return length;
}

/* Returns the "@v1.2.3" in a file of the module cache, or NULL. */
static const char *find_version(const char *file)
{
    const char *at = strrchr(file, '@');
    return at && at[1] == 'v' && at[2] >= '0' && at[2] <= '9' && strchr(at, '/') ? at : NULL;
}

/* Whether the file's directory ends with `path`. */
static bool is_in_directory(const char *file, const char *path)
{
    const size_t directory = (size_t)(path_base(file) - file), length = strlen(path);
    return directory > length && memcmp(file + directory - length - 1, path, length) == 0;
}

/* Finds GOROOT. Returns whether the profile has Go in it at all. */
static bool find_root(struct go *go)
{
    const struct profile *profile = go->origins->profile;
    bool found = false;
    for (size_t at = 0; at < profile->functions.count; at++) {
        const char *name = profile_text(profile, profile->functions.items[at].name);
        const char *file = profile_text(profile, profile->functions.items[at].file);
        const bool is_runtime = text_starts(name, "runtime.");
        found = found || text_ends(file, ".go") ||
                (!strchr(file, '.') && (is_runtime || text_starts(name, "main.") ||
                                        text_starts(name, "net/http.") || text_starts(name, "github.com/")));
        if (is_runtime && is_in_directory(file, "runtime")) {
            go->root = file;
            go->root_length = (size_t)(path_base(file) - file) - strlen("runtime/");
            return true;
        }
    }
    return found;
}

static bool is_under_root(const struct go *go, const char *file)
{
    return go->root_length && strncmp(file, go->root, go->root_length) == 0;
}

static uint32_t add_package(struct go *go, const char *path, size_t length)
{
    const uint32_t id = intern_add(&go->paths, path, length);
    if (id == go->packages.count)
        vec_push(&go->packages, (struct package){.path = intern_text(&go->paths, id), .file = ""});
    return id;
}

/* An assembly routine may have no package in its name, but its directory tells. */
static uint32_t add_directory(struct go *go, const char *file)
{
    const char *cache = strstr(file, "/pkg/mod/");
    const char *start = is_under_root(go, file) ? file + go->root_length
                        : cache                 ? cache + strlen("/pkg/mod/")
                                                : file;
    const char *version = find_version(start), *base = path_base(start);
    if (base == start)
        return add_package(go, "runtime", strlen("runtime"));
    return add_package(go, start, (size_t)((version ? version : base - 1) - start));
}

/* Whether a C compiler added the dot, as in "tcp_ack.isra.0". */
static bool is_c_clone(const char *suffix)
{
    return text_among("isra constprop part cold lto_priv llvm", suffix, strcspn(suffix, "._")) ||
           text_starts(suffix, "lto_priv");
}

/* Returns the function's package, or NONE if it is not Go. */
static uint32_t find_package(struct go *go, const char *name, const char *file)
{
    const char *extension = strrchr(path_base(file), '.');
    if (extension && strcmp(extension, ".go") != 0 && strcmp(extension, ".s") != 0)
        return NONE;
    if (text_starts(name, "type:") || text_starts(name, "type..") || text_starts(name, "go:"))
        return add_package(go, "runtime", strlen("runtime"));
    /* Go 1.27 names a closure of the runtime "_.goready.func1". */
    const size_t length = text_starts(name, "_.") ? 0 : package_length(name);
    if (length)
        return extension || !is_c_clone(name + length + 1) ? add_package(go, name, length) : NONE;
    if (extension)
        return add_directory(go, file);
    if (text_is_one_of(name, "gogo aeshashbody indexbytebody memeqbody cmpbody countbody indexbody callRet "
                             "setg_gcc gcWriteBarrier gosave_systemstack_switch"))
        return add_package(go, "runtime", strlen("runtime"));
    return NONE;
}

static void add_evidence(struct package *package, const char *name, const char *file)
{
    package->is_tested = package->is_tested || text_ends(file, "_test.go");
    package->has_test_main = package->has_test_main || text_ends(file, "_testmain.go");
    if (package->evidence == EVIDENCE_FITTING_FILE || !strchr(file, '/'))
        return;
    const bool fits = is_in_directory(file, path_base(package->path)) || strcmp(name, "main.main") == 0;
    if (fits || !package->evidence) {
        package->file = file;
        package->evidence = fits ? EVIDENCE_FITTING_FILE : EVIDENCE_ANY_FILE;
    }
}

/* Whether the name plainly starts with the package's path. */
static bool is_named_after(const struct go *go, uint32_t package, const char *name)
{
    const size_t length = intern_size(&go->paths, package);
    return strncmp(name, go->packages.items[package].path, length) == 0 && name[length] == '.' &&
           name[length + 1] != '.' && !strchr(name + length, '/');
}

/* Returns the package of each function, or NONE, for the caller to free. */
static uint32_t *find_packages(struct go *go)
{
    const struct profile *profile = go->origins->profile;
    uint32_t *packages = memory_resize(NULL, profile->functions.count, sizeof *packages);
    /* A file's next function is mostly of the same package, and then it is no new evidence. */
    uint32_t *of_file = memory_indexes(intern_count(&profile->strings));
    const uint32_t entry = intern_find_text(&profile->strings, "main.main");
    for (size_t at = 0; at < profile->functions.count; at++) {
        const struct function *function = &profile->functions.items[at];
        const char *name = profile_text(profile, function->name),
                   *file = profile_text(profile, function->file);
        uint32_t package = of_file[function->file];
        if (package == NONE || function->name == entry || !is_named_after(go, package, name)) {
            package = find_package(go, name, file);
            if (package != NONE)
                add_evidence(&go->packages.items[package], name, file);
            if (package != NONE && text_ends(file, ".go") && is_named_after(go, package, name))
                of_file[function->file] = package;
        }
        if (package != NONE)
            go->packages.items[package].functions++;
        packages[at] = package;
    }
    free(of_file);
    return packages;
}

/* The linker writes a dot in the last part of an import path as %2e. */
static const char *unescape(struct go *go, const char *path)
{
    buffer_cut(&go->origins->scratch, 0);
    for (const char *dot; (dot = strstr(path, "%2e")); path = dot + strlen("%2e")) {
        buffer_add_bytes(&go->origins->scratch, path, (size_t)(dot - path));
        buffer_add(&go->origins->scratch, ".");
    }
    buffer_add(&go->origins->scratch, path);
    return buffer_text(&go->origins->scratch);
}

/* The directories below the version are the package's place in its module. */
static size_t cached_module_length(const char *path, const char *version)
{
    const char *inner = strchr(version, '/');
    const size_t inside = (size_t)(path_base(inner) - 1 - inner), length = strlen(path);
    return inside < length && memcmp(path + length - inside, inner, inside) == 0 ? length - inside
                                                                                 : module_length(path);
}

static enum owner standard_owner(const struct go *go, const struct package *package)
{
    const struct lexicon_rule *rule = lexicon_find(&go->known, package->path, "/", NULL);
    const bool is_rooted = is_under_root(go, package->file);
    if (!rule || rule->owner == OWNER_LIBRARY)
        return is_rooted && !has_host(package->path) && !text_starts(package->path, "cmd/") &&
                       text_starts(package->file + go->root_length, package->path)
                   ? OWNER_STANDARD
                   : OWNER_USER;
    /* A module may take a name such as "image", but it is then outside every GOROOT. */
    if (go->root_length && package->evidence && !is_rooted && !strstr(package->file, "src/"))
        return OWNER_USER;
    return rule->owner;
}

static void judge_package(struct go *go, struct package *package)
{
    const char *path = unescape(go, package->path), *file = package->file;
    const char *version = find_version(file), *vendored = strstr(path, "/vendor/");
    const enum owner owner = standard_owner(go, package);
    if (owner != OWNER_USER) {
        package->verdict = verdict_settle(go->origins, owner, path, strlen(path));
        return;
    }
    if (strcmp(path, "main") == 0) {
        package->verdict = verdict_settle(go->origins, OWNER_USER, path, strlen(path));
        return;
    }
    const bool is_fetched = version || vendored || strstr(file, "/vendor/") || text_starts(file, "vendor/") ||
                            text_starts(file, "external/") ||
                            (strstr(file, "/external/") && !strstr(path, "/external"));
    const bool in_gopath = strstr(file, "/src/") && !strstr(path, "/src") && is_in_directory(file, path);
    package->is_doubtful = !is_fetched && has_host(path) && (!package->evidence || in_gopath);
    if (vendored)
        path = vendored + strlen("/vendor/");
    size_t length = version ? cached_module_length(path, version) : module_length(path);
    if (!path[length] && text_ends(path, "_test"))
        length -= strlen("_test");
    package->verdict = verdict_settle(
        go->origins, is_fetched || package->is_doubtful ? OWNER_LIBRARY : OWNER_USER, path, length);
}

/* Whether main's file lies in the package's module, in the module cache or in a GOPATH. */
static bool holds_main(const struct package *package, const char *main_file)
{
    const char *version = find_version(package->file), *module = package->verdict.origin.library;
    if (version)
        return strncmp(package->file, main_file, (size_t)(strchr(version, '/') + 1 - package->file)) == 0;
    const char *found = package->is_doubtful ? strstr(main_file, module) : NULL;
    return found && found[strlen(module)] == '/';
}

/* Returns the main module if it has been taken for a dependency, else NULL. */
static const char *find_hidden_module(const struct go *go)
{
    const struct profile *profile = go->origins->profile;
    const uint32_t main_id = intern_find_text(&go->paths, "main");
    const char *main_file = main_id == NONE ? "" : go->packages.items[main_id].file;
    const char *program =
        profile->mappings.count ? path_base(profile_text(profile, profile->mappings.items[0].file)) : "";
    const struct package *largest = NULL;
    bool has_module = *main_file != '\0';
    for (size_t id = 0; id < go->packages.count; id++) {
        const struct package *package = &go->packages.items[id];
        const struct origin origin = package->verdict.origin;
        has_module = has_module || (origin.owner == OWNER_USER && id != main_id);
        if (origin.owner != OWNER_LIBRARY)
            continue;
        if (package->is_tested || holds_main(package, main_file) ||
            (package->is_doubtful && strcmp(path_base(origin.library), program) == 0))
            return origin.library;
        if (package->is_doubtful && !lexicon_find(&go->known, package->path, "/", NULL) &&
            (!largest || package->functions > largest->functions))
            largest = package;
    }
    return largest && !has_module ? largest->verdict.origin.library : NULL;
}

static void judge_packages(struct go *go)
{
    for (size_t id = 0; id < go->packages.count; id++)
        judge_package(go, &go->packages.items[id]);
    const char *module = find_hidden_module(go);
    for (size_t id = 0; id < go->packages.count; id++) {
        struct package *package = &go->packages.items[id];
        struct origin *origin = &package->verdict.origin;
        if ((module && origin->library == module) || (package->is_tested && origin->owner == OWNER_STANDARD))
            origin->owner = OWNER_USER;
    }
}

static struct verdict judge_function(struct go *go, const struct package *package, const char *name,
                                     const char *file)
{
    struct verdict verdict = package->verdict;
    if (verdict.origin.owner == OWNER_USER)
        return package->has_test_main && text_ends(file, "_testmain.go")
                   ? verdict_settle(go->origins, OWNER_STANDARD, "testing", strlen("testing"))
                   : verdict;
    const struct lexicon_rule *rule = lexicon_find(&go->standard, name, "", NULL);
    if (!rule && verdict.origin.owner == OWNER_RUNTIME)
        rule = lexicon_find(&go->runtime, text_starts(name, "runtime.") ? name + strlen("runtime.") : name,
                            ".[", NULL);
    if (rule)
        verdict.origin.cause = rule->cause;
    return verdict;
}

bool go_judge_profile(struct origins *origins)
{
    const struct profile *profile = origins->profile;
    struct go go = {.origins = origins};
    if (!find_root(&go))
        return false;
    lexicon_add(&go.runtime, go_runtime_words);
    lexicon_add(&go.standard, go_standard_words);
    lexicon_add(&go.known, go_package_words);
    vec_reserve(&go.packages, 1);

    uint32_t *packages = find_packages(&go);
    judge_packages(&go);
    for (size_t at = 0; at < profile->functions.count; at++)
        if (packages[at] != NONE)
            origins->functions[at] = judge_function(&go, &go.packages.items[packages[at]],
                                                    profile_text(profile, profile->functions.items[at].name),
                                                    profile_text(profile, profile->functions.items[at].file));
    free(packages);
    lexicon_free(&go.runtime);
    lexicon_free(&go.standard);
    lexicon_free(&go.known);
    intern_free(&go.paths);
    vec_free(&go.packages);
    return true;
}
