#include "ptui/workspace/annotate/block_source.h"

#include "claims.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"

enum { MOST_FILES = 8 };

/* What the profile says of a function, for each file that might be its source to be held against. */
struct trial {
    struct source_finder *finder;
    const struct listing *listing;
    const struct routine *routine;
    bool is_of_base; /* the subject does not have it */
    VEC(int32_t) lines;
    VEC(struct call_claim) calls;
    struct arena names;
};

/* Whether the routine is of a standard library whose source is all in one tree. */
static bool is_of_standard_tree(const struct routine *routine)
{
    const char *dot = strrchr(routine->file, '.');
    return (routine->owner == OWNER_RUNTIME || routine->owner == OWNER_STANDARD) && dot &&
           text_is_one_of(dot, ".go .s .py");
}

static int compare_by_functions(const void *first, const void *second, void *context)
{
    (void)context;
    const struct seen_file *a = first, *b = second;
    const int order = ORDER(b->count, a->count);
    return order ? order : ORDER(a->functions, b->functions);
}

/* Likewise the best-known files of a standard library tell of the rest. A patch release changes few. */
static bool library_has_changed(const struct trial *trial, const struct source_file *file,
                                const struct file_lines *seen, struct buffer *evidence)
{
    enum { PARTS = 3 };
    const char *recorded = trial->routine->file;
    size_t theirs = strlen(recorded), ours = strlen(file->path), checked = 0, changed = 0;
    while (theirs && ours && recorded[theirs - 1] == file->path[ours - 1]) {
        theirs--;
        ours--;
    }
    VEC(struct seen_file) others = {0};
    for (size_t i = 0; i < seen->files.count; i++) {
        const struct routine *other = seen->files.items[i].functions->routine;
        if (is_of_standard_tree(other) && strncmp(other->file, recorded, theirs) == 0)
            vec_push(&others, seen->files.items[i]);
    }
    vec_sort(&others, compare_by_functions, NULL);
    struct buffer path = {0}, ignored = {0};
    for (size_t i = 0; i < others.count && checked < MOST_FILES; i++) {
        buffer_cut(&path, 0);
        buffer_format(&path, "%.*s%s", (int)ours, file->path,
                      others.items[i].functions->routine->file + theirs);
        struct source_file *text = source_finder_read(trial->finder, path.bytes);
        checked += text != NULL;
        changed += text && claims_refute_file(text, others.items[i], &ignored);
        source_free(text);
    }
    buffer_free(&ignored);
    buffer_free(&path);
    vec_free(&others);
    if (changed < LEAST_WITNESSES || PARTS * changed < checked)
        return false;
    buffer_add(evidence, "the library around it is of another release");
    return true;
}

static bool is_other_version(void *context, const struct source_file *file, struct buffer *evidence)
{
    const struct trial *trial = context;
    const struct routine *routine = trial->routine;
    if (source_is_of_other_release(routine->file, file->path, evidence) ||
        claims_check_function(file, routine, trial->lines.items, trial->lines.count, evidence) ||
        (trial->calls.count &&
         source_calls_have_moved(file, trial->calls.items, trial->calls.count, evidence)))
        return true;
    if (trial->is_of_base)
        return false;
    const struct file_lines *seen = listing_file_lines(trial->listing);
    return claims_refute_file(file, file_lines_find(seen, routine->file), evidence) ||
           ((is_of_standard_tree(routine) || text_starts(routine->package, "cmd/")) &&
            library_has_changed(trial, file, seen, evidence));
}

static void gather_claims(struct trial *trial, const struct listed_block *block)
{
    const struct listing *listing = trial->listing;
    struct buffer identifier = {0};
    for (size_t i = 0; i < block->line_count; i++) {
        const struct listed_line *line = &listing->lines.items[block->first_line + i];
        /* A comparison's older profile may rightly be of other text. */
        if (line->number <= 0 || (!line->figures.after.cum && !trial->is_of_base))
            continue;
        /* The block of a whole file has the lines of all its functions. */
        if (!listing->is_by_file)
            vec_push(&trial->lines, line->number);
        for (size_t call = 0; call < line->call_count; call++) {
            claims_set_identifier(&identifier, listing->calls.items[line->first_call + call].callee);
            if (identifier.length)
                vec_push(&trial->calls,
                         (struct call_claim){line->number, arena_text(&trial->names, identifier.bytes)});
        }
    }
    buffer_free(&identifier);
}

/* Whether some line names the function that it was seen to call, which shows that the lines agree. */
static bool some_call_is_in_place(const struct source_file *file, const struct trial *trial)
{
    for (size_t i = 0; i < trial->calls.count; i++) {
        const struct call_claim *call = &trial->calls.items[i];
        if (source_mentions(file, call->identifier, call->line, call->line))
            return true;
    }
    return false;
}

static void warn_of_lining(struct buffer *warning, const struct lining *lining)
{
    if (lining->map.problem)
        buffer_join(warning, " ", lining->map.problem);
    if (lining->has_moved)
        buffer_join(warning, " ", "Lines have moved since the base, so compare totals and not lines.");
    if (lining->has_moved && !lining->map.problem)
        buffer_add(warning, " Give the old source with --base_source=DIR or git:REV.");
}

static void warn(struct block_source *source, const struct trial *trial, const struct listed_block *block)
{
    const struct routine *routine = block->routine;
    const struct listed_line *lines = trial->listing->lines.items + block->first_line;
    struct buffer *warning = &source->warning;
    if (source->stale)
        buffer_format(warning, "Not the version that was profiled: %s.", source->lookup.objection);
    else if (!source->file)
        return;
    else if (source->lookup.verdict == SOURCE_GUESSED)
        buffer_format(warning, "A guess by file name: the profile says %s.", routine->recorded_file);
    else if (source->lacks_calls && block->line_count == 1)
        buffer_format(warning, "The profile says %s, but not which of its lines cost what.",
                      routine->start_line > 0 ? "where this function starts"
                                              : "which file this function is in");
    else if (source->lacks_calls && lines->call_count)
        buffer_add(
            warning,
            "V8 records no lines for calls: they are in its first row. Each line has only its own work.");
    else if (source->lookup.from_go_root && routine->start_line <= 0 &&
             !some_call_is_in_place(source->file, trial))
        buffer_add(warning,
                   "This is your own Go's file. If the profile is from another release, the lines are off.");
}

/* Python's comprehensions and lambdas are named after the function that they stand in. */
static int32_t find_start(const struct source_file *file, const struct routine *routine)
{
    const char *name = routine->short_name, *nameless = strstr(name, ".<locals>.<");
    struct buffer outer = {0}, identifier = {0};
    buffer_add_bytes(&outer, name, nameless ? (size_t)(nameless - name) : strlen(name));
    name_identifier(&identifier, buffer_text(&outer));
    const int32_t start = source_find_definition(file, buffer_text(&outer), identifier.bytes);
    buffer_free(&identifier);
    buffer_free(&outer);
    return start;
}

/* Frees the trial. */
static struct block_source try_source(struct trial *trial, const struct listed_block *block)
{
    const struct routine *routine = trial->routine;
    struct buffer identifier = {0};
    claims_set_identifier(&identifier, routine);
    const struct source_request request = {routine_names_file(routine) ? routine->recorded_file : "",
                                           text_ends(routine->file, ".s") ? "" : identifier.bytes,
                                           routine->start_line, is_other_version, trial};
    struct block_source source = {.lookup = source_find(trial->finder, &request)};
    source.stale = source.lookup.verdict == SOURCE_OTHER_VERSION;
    source.file = source.stale ? NULL : source.lookup.file;
    source.start_line =
        routine->start_line > 0 || !source.file ? routine->start_line : find_start(source.file, routine);
    if (block) {
        source.lacks_calls =
            block->line_count && trial->listing->lines.items[block->first_line].number <= 0 &&
            source.start_line > 0 &&
            (source_is_javascript(routine->file) || (block->line_count == 1 && !trial->listing->is_by_file));
        warn(&source, trial, block);
    }
    buffer_free(&identifier);
    vec_free(&trial->lines);
    vec_free(&trial->calls);
    arena_free(&trial->names);
    return source;
}

static void adopt(struct block_source *source, struct source_file *file)
{
    source_free(source->lookup.file);
    source->file = source->lookup.file = source_share(file);
}

struct block_source block_source_open(struct source_finder *finder, const struct listing *listing,
                                      const struct listed_block *block)
{
    const struct line_map *map = &block->lining.map;
    struct block_source source = {.lookup.verdict = SOURCE_FOUND, .start_line = block->routine->start_line};
    if (!block->figures.after.cum && map->diff) {
        adopt(&source, map->diff->subject);
        source.start_line =
            source_has_line(map->diff->base, source.start_line) ? map->line_of[source.start_line] : 0;
    } else if (map->lone_base) {
        adopt(&source, map->lone_base);
        buffer_add(&source.warning, "This is the base's source: the file is not found in the new one.");
    } else {
        struct trial trial = {finder, listing, block->routine, .is_of_base = !block->figures.after.cum};
        gather_claims(&trial, block);
        source = try_source(&trial, block);
        /* The figures were aligned with the text as it was then. */
        if (map->diff && !source.stale)
            adopt(&source, map->diff->subject);
    }
    source.diff = source.file ? map->diff : NULL;
    warn_of_lining(&source.warning, &block->lining);
    return source;
}

struct block_source block_source_open_line(struct source_finder *finder, const struct listing *listing,
                                           const struct routine *routine, int32_t line, bool is_of_base)
{
    struct trial trial = {finder, listing, routine, is_of_base};
    if (line > 0)
        vec_push(&trial.lines, line);
    return try_source(&trial, NULL);
}

static bool is_other_version_of_file(void *context, const struct source_file *file, struct buffer *evidence)
{
    const struct trial *trial = context;
    return source_is_of_other_release(trial->routine->file, file->path, evidence);
}

struct block_source block_source_open_file(struct source_finder *finder, const struct listing *listing,
                                           const char *recorded, const char *file)
{
    const struct seen_file seen = file_lines_find(listing_file_lines(listing), file);
    const struct routine stranger = {.file = file};
    struct trial trial = {finder, listing, seen.count ? seen.functions->routine : &stranger};
    const struct source_request request = {recorded, "", 0,
                                           seen.count ? is_other_version : is_other_version_of_file, &trial};
    struct block_source source = {.lookup = source_find(finder, &request)};
    source.stale = source.lookup.verdict == SOURCE_OTHER_VERSION;
    source.file = source.stale ? NULL : source.lookup.file;
    if (source.lookup.verdict == SOURCE_GUESSED)
        buffer_format(&source.warning, "%s is a guess by file name: the binary says %s.",
                      source.lookup.file->path, recorded);
    return source;
}

void block_source_free(struct block_source *source)
{
    source_lookup_free(&source->lookup);
    buffer_free(&source->warning);
}
