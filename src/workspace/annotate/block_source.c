#include "ptui/workspace/annotate/block_source.h"

#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"
#include "ptui/source/fit.h"

enum { MOST_FUNCTIONS = 64, MOST_FILES = 8, LEAST_WITNESSES = 2 };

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

static void set_identifier(struct buffer *out, const struct routine *routine)
{
    name_identifier(out, routine->unnamed ? "" : routine->short_name);
}

static enum misfit check_function(const struct source_file *file, const struct routine *routine,
                                  const int32_t *lines, size_t count, struct buffer *evidence)
{
    /* cgo's C functions stand in a comment of a Go file. */
    if (text_ends(routine->file, ".go") && !strchr(routine->short_name, '.'))
        return MISFIT_NONE;
    struct buffer identifier = {0};
    set_identifier(&identifier, routine);
    const struct function_claim claim = {identifier.bytes, routine->start_line, lines, count};
    const enum misfit misfit = source_check_function(file, &claim, evidence);
    buffer_free(&identifier);
    return misfit;
}

/* A function may be in its place by chance, and yet have changed. The rest of its file tells. */
static bool file_has_changed(const struct source_file *file, struct seen_file seen, struct buffer *evidence)
{
    enum { PARTS = 4 };
    const size_t count = seen.count < MOST_FUNCTIONS ? seen.count : MOST_FUNCTIONS;
    struct buffer reason = {0};
    size_t witnesses = 0;
    bool has_changed = false;
    for (size_t i = 0; i < count && !has_changed; i++) {
        const struct seen_function *function = &seen.functions[i];
        buffer_cut(&reason, 0);
        const enum misfit misfit =
            check_function(file, function->routine, function->lines, function->line_count, &reason);
        witnesses += misfit != MISFIT_NONE;
        has_changed =
            misfit == MISFIT_CERTAIN || (witnesses >= LEAST_WITNESSES && PARTS * witnesses >= count);
    }
    if (has_changed)
        buffer_add(evidence, reason.bytes);
    buffer_free(&reason);
    return has_changed;
}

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
        changed += text && file_has_changed(text, others.items[i], &ignored);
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
        check_function(file, routine, trial->lines.items, trial->lines.count, evidence) ||
        (trial->calls.count &&
         source_calls_have_moved(file, trial->calls.items, trial->calls.count, evidence)))
        return true;
    if (trial->is_of_base)
        return false;
    const struct file_lines *seen = listing_file_lines(trial->listing);
    return file_has_changed(file, file_lines_find(seen, routine->file), evidence) ||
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
            set_identifier(&identifier, listing->calls.items[line->first_call + call].callee);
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

static bool base_lines_stray(const struct source_file *file, const struct listed_line *lines, size_t count)
{
    for (const struct listed_line *line = lines; line < lines + count; line++)
        if (line->number > 1 && line->figures.before.cum && !line->figures.after.cum &&
            !(source_has_line(file, line->number) && source_line_has_code(file, line->number)))
            return true;
    return false;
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
    else if (base_lines_stray(source->file, lines, block->line_count))
        buffer_add(warning, "The base ran another version of this code, so compare totals and not lines.");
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
    set_identifier(&identifier, routine);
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

struct block_source block_source_open(struct source_finder *finder, const struct listing *listing,
                                      const struct listed_block *block)
{
    struct trial trial = {finder, listing, block->routine, .is_of_base = !block->figures.after.cum};
    gather_claims(&trial, block);
    return try_source(&trial, block);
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
