#include "ptui/source/finder.h"

#include <limits.h>
#include <unistd.h>

#include "file_cache.h"
#include "file_index.h"
#include "go_places.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

/* A definition's name may follow its recorded start, after decorators, or precede a brace that is. */
enum { LINES_BEFORE_START = 3, LINES_AFTER_START = 8, MOST_CANDIDATES = 64 };

enum fit { FIT_CONTRADICTED, FIT_UNKNOWN, FIT_MENTIONED, FIT_NEAR_START, FIT_AT_START };

struct root {
    const char *directory;
    bool given; /* by the user */
    struct file_index *index;
};

struct source_finder {
    VEC(struct root) roots;
    char *trim_path;
    struct go_places go;
    bool knows_go;
    struct intern strings;
    struct file_cache files;
};

/* The first file that the request objected to. */
struct refusal {
    struct source_file *file;
    struct buffer evidence;
    bool is_in_place; /* where a rule puts it, so that a namesake elsewhere is some other file */
};

struct search {
    struct refusal *refusal;
    struct source_finder *finder;
    const struct source_request *request;
    const char *path; /* tidied */
    struct source_lookup lookup;
    enum fit fit;
    struct buffer scratch;
};

static void add_root(struct source_finder *finder, const char *directory, bool given)
{
    char real[PATH_MAX];
    directory = intern_keep(&finder->strings, realpath(directory, real) ? real : directory);
    for (size_t i = 0; i < finder->roots.count && !given; i++)
        if (finder->roots.items[i].directory == directory)
            return;
    vec_push(&finder->roots, (struct root){directory, given, NULL});
}

static void add_root_and_module(struct source_finder *finder, const char *directory, bool given)
{
    add_root(finder, directory, given);
    const char *module = go_places_add_module(&finder->go, directory);
    if (module)
        add_root(finder, module, false);
}

struct source_finder *source_finder_create(const char *source_path, const char *trim_path,
                                           const char *profile_path)
{
    struct source_finder *finder = memory_zeroed(1, sizeof *finder);
    struct buffer directory = {0};
    finder->trim_path = memory_copy_text(trim_path ? trim_path : "");
    while (text_next_item(&source_path, ':', &directory))
        add_root_and_module(finder, directory.bytes, true);
    add_root_and_module(finder, ".", false);
    if (profile_path) {
        path_directory(&directory, profile_path);
        add_root_and_module(finder, directory.bytes, false);
    }
    buffer_free(&directory);
    return finder;
}

void source_finder_add_directory(struct source_finder *finder, const char *directory)
{
    const size_t index = finder->roots.count;
    add_root_and_module(finder, directory, true);
    const struct root root = finder->roots.items[index];
    memmove(finder->roots.items + 1, finder->roots.items, index * sizeof root);
    finder->roots.items[0] = root;
}

static enum fit judge(const struct source_file *file, const struct source_request *request)
{
    const int64_t start = request->start_line;
    if (!*request->identifier)
        return FIT_UNKNOWN;
    if (start > 0 && source_mentions(file, request->identifier, start, start))
        return FIT_AT_START;
    if (start > 0 &&
        source_mentions(file, request->identifier, start - LINES_BEFORE_START, start + LINES_AFTER_START))
        return FIT_NEAR_START;
    return source_mentions(file, request->identifier, 1, INT32_MAX) ? FIT_MENTIONED : FIT_CONTRADICTED;
}

PRINTF_LIKE(2, 3) static void record_place(struct search *search, const char *format, ...)
{
    struct buffer place = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&place, format, arguments);
    va_end(arguments);
    bool known = false;
    for (size_t i = 0; i < search->lookup.places.count; i++)
        known |= text_equal(search->lookup.places.items[i], place.bytes);
    if (!known)
        vec_push(&search->lookup.places, arena_text(&search->lookup.arena, place.bytes));
    buffer_free(&place);
}

static void adopt(struct search *search, struct source_file *file, enum fit fit, enum source_verdict verdict)
{
    source_free(search->lookup.file);
    search->lookup.file = file;
    search->lookup.verdict = verdict;
    search->fit = fit;
}

static bool is_refused(struct search *search, struct source_file *file, bool is_in_place)
{
    const struct source_request *request = search->request;
    struct refusal *refusal = search->refusal;
    struct buffer evidence = {0};
    const bool refused = request->objects && request->objects(request->context, file, &evidence);
    if (refused)
        record_place(search, "%s (another version)", file->path);
    if (refused && (!refusal->file || (is_in_place && !refusal->is_in_place))) {
        source_free(refusal->file);
        refusal->file = source_share(file);
        refusal->is_in_place = is_in_place;
        SWAP(struct buffer, refusal->evidence, evidence);
    }
    buffer_free(&evidence);
    return refused;
}

/* Tries a path that some rule gives exactly. One that fits better replaces an earlier find. */
static void try_exact(struct search *search, const char *path)
{
    if (search->lookup.file && (search->fit == FIT_AT_START || search->fit == FIT_UNKNOWN))
        return;
    struct error error;
    struct source_file *file = file_cache_read(&search->finder->files, path, &error);
    if (!file) {
        if (access(path, F_OK) == 0)
            record_place(search, "%s (%s)", path, error.message);
        else
            record_place(search, "%s", path);
        return;
    }
    const enum fit fit = judge(file, search->request);
    if ((!search->lookup.file || fit > search->fit) && !is_refused(search, file, true))
        adopt(search, file, fit, SOURCE_FOUND);
    else
        source_free(file);
}

static void try_under_roots(struct search *search, bool given)
{
    const struct source_finder *finder = search->finder;
    const char *trimmed = path_trim(search->path, finder->trim_path);
    for (size_t i = 0; i < finder->roots.count && *trimmed != '/' && !search->lookup.file; i++) {
        if (finder->roots.items[i].given == given) {
            path_join(&search->scratch, finder->roots.items[i].directory, trimmed);
            try_exact(search, search->scratch.bytes);
        }
    }
}

static void try_go_rules(struct search *search, bool in_modules)
{
    struct source_finder *finder = search->finder;
    if (!in_modules && !finder->knows_go) {
        go_places_init(&finder->go);
        finder->knows_go = true;
    }
    text_vec paths = {0};
    const size_t split = go_places_expand(&finder->go, search->path, &search->lookup.arena, &paths);
    for (size_t i = in_modules ? 0 : split; i < (in_modules ? split : paths.count); i++)
        try_exact(search, paths.items[i]);
    const struct source_file *file = search->lookup.file;
    for (size_t i = 0; file && strcmp(file->path, search->path) != 0 && i < finder->go.roots.count; i++)
        search->lookup.from_go_root |= text_starts(file->path, finder->go.roots.items[i]);
    vec_free(&paths);
}

static void gather_candidates(struct search *search, struct root *root, text_vec *candidates)
{
    for (const char *suffix = search->path; *suffix; suffix += strcspn(suffix, "/")) {
        suffix += *suffix == '/';
        if (strlen(suffix) >= PATH_MAX)
            break;
        path_join(&search->scratch, root->directory, suffix);
        if (access(search->scratch.bytes, F_OK) == 0)
            vec_push(candidates, arena_text(&search->lookup.arena, search->scratch.bytes));
    }
    if (!root->index)
        root->index = file_index_build(root->directory);
    file_index_find(root->index, path_base(search->path), candidates);
    record_place(search, "anywhere under %s", root->directory);
}

static int compare_by_suffix(const void *first, const void *second, void *context)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    const struct search *search = context;
    const int order = ORDER(path_shared_suffix(b, search->path), path_shared_suffix(a, search->path));
    return order ? order : strcmp(a, b);
}

/* Weighs a file that shares `shared` components with the path; `rivals` are those that fit as well. */
static void weigh_candidate(struct search *search, const char *path, int shared, text_vec *rivals)
{
    struct error ignored;
    struct source_file *file = file_cache_read(&search->finder->files, path, &ignored);
    if (!file)
        return;
    const enum fit fit = judge(file, search->request);
    if (fit == FIT_CONTRADICTED) {
        record_place(search, "%s (it has no %s)", path, search->request->identifier);
    } else if (is_refused(search, file, false)) {
        source_free(file);
        return;
    } else if (!search->lookup.file || fit > search->fit) {
        adopt(search, file, fit,
              shared > 2 || (shared == 2 && fit > FIT_UNKNOWN) ? SOURCE_FOUND : SOURCE_GUESSED);
        rivals->count = 0;
        vec_push(rivals, path);
        return;
    } else if (fit == search->fit && !source_same_text(file, search->lookup.file)) {
        vec_push(rivals, path);
    }
    source_free(file);
}

static void choose_by_suffix(struct search *search, text_vec *candidates)
{
    text_vec rivals = {0};
    int best = 0;
    vec_sort(candidates, compare_by_suffix, search);
    for (size_t i = 0; i < candidates->count && i < MOST_CANDIDATES; i++) {
        const int shared = path_shared_suffix(candidates->items[i], search->path);
        if (search->lookup.file && shared < best)
            break;
        best = shared;
        if (i == 0 || !text_equal(candidates->items[i], candidates->items[i - 1]))
            weigh_candidate(search, candidates->items[i], shared, &rivals);
    }
    if (rivals.count > 1) {
        adopt(search, NULL, FIT_UNKNOWN, SOURCE_AMBIGUOUS);
        search->lookup.places.count = 0;
        for (size_t i = 0; i < rivals.count; i++)
            record_place(search, "%s", rivals.items[i]);
    }
    vec_free(&rivals);
}

/* The user's directories are weighed one at a time, so that naming one settles an ambiguity. */
static void try_suffixes(struct search *search, bool given)
{
    text_vec candidates = {0};
    for (size_t i = 0; i < search->finder->roots.count && search->lookup.verdict == SOURCE_MISSING; i++) {
        if (search->finder->roots.items[i].given != given)
            continue;
        gather_candidates(search, &search->finder->roots.items[i], &candidates);
        if (given) {
            choose_by_suffix(search, &candidates);
            candidates.count = 0;
        }
    }
    choose_by_suffix(search, &candidates);
    vec_free(&candidates);
}

static void try_fixed_places(struct search *search)
{
    if (*search->path == '/')
        try_exact(search, search->path);
    else
        try_under_roots(search, false);
    if (!search->lookup.file || search->fit < FIT_AT_START)
        try_go_rules(search, false);
}

/* What the user's directories hold wins, unless it is a mere guess and a rule knows better. */
static void run_search(struct search *search)
{
    try_under_roots(search, true);
    if (!search->lookup.file)
        try_go_rules(search, true);
    if (!search->lookup.file)
        try_suffixes(search, true);
    if (search->lookup.verdict == SOURCE_FOUND)
        return;
    struct search fixed = {.refusal = search->refusal,
                           .finder = search->finder,
                           .request = search->request,
                           .path = search->path};
    try_fixed_places(&fixed);
    if (fixed.lookup.file) {
        adopt(search, fixed.lookup.file, fixed.fit, SOURCE_FOUND);
        search->lookup.from_go_root = fixed.lookup.from_go_root;
        fixed.lookup.file = NULL;
    }
    for (size_t i = 0; i < fixed.lookup.places.count && search->lookup.verdict == SOURCE_MISSING; i++)
        record_place(search, "%s", fixed.lookup.places.items[i]);
    source_lookup_free(&fixed.lookup);
    buffer_free(&fixed.scratch);
    if (search->lookup.verdict == SOURCE_MISSING && !search->refusal->is_in_place)
        try_suffixes(search, false);
}

/* A JVM's profile has only classes, whose source may be in any of its languages. */
static void try_jvm_languages(struct search *search, struct buffer *path)
{
    static const char *const extensions[] = {".kt", ".scala", ".groovy"};
    if (*search->path == '/' || !text_ends(search->path, ".java"))
        return;
    const size_t stem = path->length - strlen(".java"), places = search->lookup.places.count;
    for (size_t i = 0;
         i < COUNT_OF(extensions) && search->lookup.verdict == SOURCE_MISSING && !search->refusal->file;
         i++) {
        buffer_cut(path, stem);
        buffer_add(path, extensions[i]);
        search->path = path->bytes;
        run_search(search);
        search->lookup.places.count =
            search->lookup.verdict == SOURCE_MISSING ? places : search->lookup.places.count;
    }
}

static void settle_refusal(struct search *search)
{
    struct refusal *refusal = search->refusal;
    if (refusal->file && search->lookup.verdict == SOURCE_MISSING) {
        adopt(search, source_share(refusal->file), FIT_CONTRADICTED, SOURCE_OTHER_VERSION);
        search->lookup.objection = arena_text(&search->lookup.arena, buffer_text(&refusal->evidence));
    }
    source_free(refusal->file);
    buffer_free(&refusal->evidence);
}

struct source_file *source_finder_read(struct source_finder *finder, const char *path)
{
    struct error ignored;
    return file_cache_read(&finder->files, path, &ignored);
}

struct source_lookup source_find(struct source_finder *finder, const struct source_request *request)
{
    static const char url_prefix[] = "file://";
    struct refusal refusal = {0};
    struct search search = {.refusal = &refusal, .finder = finder, .request = request};
    char *slashed =
        memory_copy_text(request->path + (text_starts(request->path, url_prefix) ? strlen(url_prefix) : 0));
    for (char *at = slashed; (at = strchr(at, '\\'));)
        *at = '/';
    struct buffer path = {0};
    path_clean(&path, slashed);
    search.path = buffer_text(&path);
    if (path.length)
        run_search(&search);
    try_jvm_languages(&search, &path);
    settle_refusal(&search);
    buffer_free(&search.scratch);
    buffer_free(&path);
    free(slashed);
    return search.lookup;
}

void source_lookup_free(struct source_lookup *lookup)
{
    source_free(lookup->file);
    vec_free(&lookup->places);
    arena_free(&lookup->arena);
    *lookup = (struct source_lookup){0};
}

void source_finder_free(struct source_finder *finder)
{
    if (!finder)
        return;
    for (size_t i = 0; i < finder->roots.count; i++)
        file_index_free(finder->roots.items[i].index);
    vec_free(&finder->roots);
    go_places_free(&finder->go);
    file_cache_free(&finder->files);
    intern_free(&finder->strings);
    free(finder->trim_path);
    free(finder);
}
