#include "ptui/workspace/annotate/block_source.h"

#include <ctype.h>
#include <inttypes.h>

#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"

enum { LINES_BEFORE_START = 3, LINES_AFTER_START = 12 };

/* Only Go records the very line of a definition. Elsewhere macros make names, and some producers give
 * the sampled line as the start, so it takes the name standing somewhere else to prove a move. */
static bool has_moved(const struct source_file *file, const struct source_request *request,
                      int32_t first_sampled)
{
    const int64_t start = request->start_line;
    if (!*request->identifier || start <= 0)
        return false;
    if (text_ends(file->path, ".go"))
        return !source_mentions(file, request->identifier, start, start);
    return start < first_sampled && source_mentions(file, request->identifier, 1, INT32_MAX) &&
           !source_mentions(file, request->identifier, start - LINES_BEFORE_START, start + LINES_AFTER_START);
}

/* For profiles of older Go, which record no start: gofmt puts every function's name at the margin. */
static bool lies_in_another_function(const struct source_file *file, const char *identifier, int32_t number)
{
    if (!*identifier || !text_ends(file->path, ".go"))
        return false;
    while (number > 1 && !text_starts(source_line(file, number), "func "))
        number--;
    return number > 1 && !source_mentions(file, identifier, number, number);
}

/* Whether some line names the function that it was seen to call, which shows that the lines agree. */
static bool some_call_is_in_place(const struct source_file *file, const struct listing *listing,
                                  const struct listed_block *block)
{
    struct buffer identifier = {0};
    bool found = false;
    for (size_t i = 0; i < block->line_count && !found; i++) {
        const struct listed_line *line = &listing->lines.items[block->first_line + i];
        for (size_t call = 0; call < line->call_count && !found; call++) {
            name_identifier(&identifier, listing->calls.items[line->first_call + call].callee->short_name);
            found = source_mentions(file, identifier.bytes, line->number, line->number);
        }
    }
    buffer_free(&identifier);
    return found;
}

/* Go's compiler can give a few instructions of an inlined call, such as b.Loop, the callee's line in the
 * caller's file. That is far from a function which is still in its place. */
static bool is_misplaced_by_compiler(const struct source_file *file, const struct source_request *request,
                                     const struct listed_block *block, const struct listed_line *line)
{
    enum { FAR = 20, PARTS = 4 };
    const int32_t start = request->start_line;
    if (!text_ends(file->path, ".go") || !*request->identifier || !source_has_line(file, start) ||
        !source_mentions(file, request->identifier, start, start))
        return false;
    int32_t end = start;
    while (source_has_line(file, end + 1) && *source_line(file, end) != '}')
        end++;
    return (line->number < start || line->number - FAR > end) &&
           (line->figures.after.cum <= block->figures.after.cum / PARTS ||
            source_mentions(file, "Loop", start, end));
}

static void find_change(struct buffer *evidence, const struct source_file *file,
                        const struct source_request *request, const struct listed_block *block,
                        const struct listed_line *lines)
{
    int32_t first_sampled = 0;
    for (size_t i = 0; i < block->line_count && !evidence->length; i++) {
        const int32_t number = lines[i].number;
        /* A comparison's older profile may rightly be of other text. */
        if (number <= 0 || !lines[i].figures.after.cum)
            continue;
        first_sampled = first_sampled ? first_sampled : number;
        const bool has_code = source_has_line(file, number) && source_line_has_code(file, number);
        if (!has_code && is_misplaced_by_compiler(file, request, block, &lines[i]))
            continue;
        if (!source_has_line(file, number))
            buffer_format(evidence, "line %" PRId32 " has samples but is past its end", number);
        else if (number > 1 && !has_code)
            buffer_format(evidence, "line %" PRId32 " has samples but no code", number);
        else if (request->start_line <= 0 && lies_in_another_function(file, request->identifier, number))
            buffer_format(evidence, "line %" PRId32 " is not in %s", number, request->identifier);
    }
    if (first_sampled && has_moved(file, request, first_sampled)) {
        buffer_cut(evidence, 0);
        buffer_format(evidence, "%s does not start at line %" PRId32, request->identifier,
                      request->start_line);
    }
}

static bool is_javascript(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && text_is_one_of(dot, ".js .mjs .cjs .jsx .ts .mts .cts .tsx");
}

/* V8 gives a few ticks the lines of inlined code from other files, so only most of them prove a change. */
static void find_script_change(struct buffer *evidence, const struct source_file *file,
                               const struct source_request *request, const struct listed_line *lines,
                               size_t count)
{
    enum { LEAST_STRAYS = 2 };
    size_t strays = 0, numbered = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t number = lines[i].number;
        if (number <= 0 || !lines[i].figures.after.cum)
            continue;
        numbered++;
        strays += !source_has_line(file, number) || !source_line_has_code(file, number);
    }
    const int32_t start = request->start_line;
    /* A constructor has its class's name, which may stand far above it. */
    const bool may_construct =
        isupper((unsigned char)*request->identifier) || source_mentions(file, "constructor", start, start);
    if (start > 1 && (!source_has_line(file, start) || !source_line_has_code(file, start)))
        buffer_format(evidence, "the function starts at line %" PRId32 ", which has no code", start);
    else if (!may_construct && has_moved(file, request, INT32_MAX))
        buffer_format(evidence, "%s does not start at line %" PRId32, request->identifier, start);
    else if (strays >= LEAST_STRAYS && 2 * strays > numbered)
        buffer_format(evidence, "%zu of its %zu lines with samples have no code", strays, numbered);
}

static void explain_missing_lines(struct buffer *warning, const struct listed_block *block)
{
    buffer_add(
        warning,
        block->line_count == 1
            ? "The profile says where this function starts, but not which of its lines cost what."
            : "V8 records no lines for calls: they are in its first row. Each line has only its own work.");
}

struct block_source block_source_open(struct source_finder *finder, const struct listing *listing,
                                      const struct listed_block *block)
{
    const struct routine *routine = block->routine;
    struct buffer identifier = {0}, evidence = {0};
    name_identifier(&identifier,
                    routine->unnamed || text_ends(routine->file, ".s") ? "" : routine->short_name);
    const struct source_request request = {routine_names_file(routine) ? routine->recorded_file : "",
                                           buffer_text(&identifier), routine->start_line};
    struct block_source source = {.lookup = source_find(finder, &request)};
    /* cgo's C functions stand in a comment of a Go file. */
    const bool is_cgo = text_ends(routine->file, ".go") && !strchr(routine->short_name, '.');
    const struct listed_line *lines = listing->lines.items + block->first_line;
    const bool is_of_v8 = is_javascript(routine->file) && routine->start_line > 0;
    source.lacks_calls = is_of_v8 && block->line_count && lines->number <= 0;
    if (source.lookup.file && is_of_v8)
        find_script_change(&evidence, source.lookup.file, &request, lines, block->line_count);
    else if (source.lookup.file && !is_cgo)
        find_change(&evidence, source.lookup.file, &request, block, lines);
    source.stale = evidence.length > 0;
    if (source.stale)
        buffer_format(&source.warning,
                      "Not the version that was profiled: %s. Figures may stand beside the wrong lines.",
                      evidence.bytes);
    else if (source.lookup.verdict == SOURCE_GUESSED)
        buffer_format(&source.warning, "A guess by file name: the profile says %s.", routine->recorded_file);
    else if (source.lookup.file && source.lacks_calls && (block->line_count == 1 || lines->call_count))
        explain_missing_lines(&source.warning, block);
    else if (source.lookup.from_go_root && routine->start_line <= 0 &&
             !some_call_is_in_place(source.lookup.file, listing, block))
        buffer_add(&source.warning,
                   "This is your own Go's file. If the profile is from another release, the lines are off.");
    buffer_free(&evidence);
    buffer_free(&identifier);
    return source;
}

void block_source_free(struct block_source *source)
{
    source_lookup_free(&source->lookup);
    buffer_free(&source->warning);
}
