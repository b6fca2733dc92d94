/* The hottest lines of the suspects; in a comparison, those that changed most and those that were edited. */
#include <inttypes.h>
#include <unistd.h>

#include "ptui/analysis/views/proportions.h"
#include "ptui/workspace/annotate/block_source.h"
#include "ptui/workspace/annotate/compared_lines.h"
#include "sections.h"

enum { MOST_HOT_LINES = 4, MOST_EDITS = 6, LONGEST_LINE = 160 };

/* One function's lines in one file. */
struct excerpt {
    struct document *document;
    const struct listed_block *block;
    struct block_source source;
    bool shows_changes; /* and not only what lines cost now, which is all that holds where they have moved */
    int32_t named_line; /* by the verdict; or 0 */
    compared_lines lines;
    bool *is_shown; /* by line */
    size_t edits_left_out;
    bool has_noise;
};

static compared_lines all_lines(const struct listing *listing, const struct excerpt *excerpt)
{
    if (excerpt->source.diff)
        return compared_lines_of(listing, excerpt->block);
    compared_lines lines = {0};
    for (size_t i = 0; i < excerpt->block->line_count; i++) {
        const struct listed_line *line = &listing->lines.items[excerpt->block->first_line + i];
        vec_push(&lines, (struct compared_line){line->number, line->number, LINE_SAME, line});
    }
    return lines;
}

static bool is_sampled(const struct compared_line *line)
{
    return line->listed && (line->number > 0 || line->base_number > 0);
}

/* Returns 0 for a line that is not worth showing. */
static uint64_t heat_of(const struct excerpt *excerpt, const struct compared_line *line)
{
    if (!is_sampled(line))
        return 0;
    const struct figures *figures = &line->listed->figures;
    if (excerpt->shows_changes && !document_wants(excerpt->document, figures))
        return 0;
    if (excerpt->named_line && line->number == excerpt->named_line)
        return UINT64_MAX;
    if (excerpt->block->lining.has_moved)
        return magnitude(figures->after.cum);
    if (!figures_are_notable(figures, &excerpt->block->figures))
        return 0;
    return magnitude(magnitude(figures->flat) > magnitude(figures->cum) ? figures->flat : figures->cum);
}

static bool choose_hot_lines(struct excerpt *excerpt)
{
    size_t count = 0;
    for (; count < MOST_HOT_LINES; count++) {
        size_t best = 0;
        uint64_t most = 0;
        for (size_t i = 0; i < excerpt->lines.count; i++) {
            const uint64_t heat = excerpt->is_shown[i] ? 0 : heat_of(excerpt, &excerpt->lines.items[i]);
            best = heat > most ? i : best;
            most = heat > most ? heat : most;
        }
        if (!most)
            break;
        excerpt->is_shown[best] = true;
    }
    return count > 0;
}

static bool is_indented(const struct source_diff *diff, const struct compared_line *line)
{
    const struct source_file *file = line->number ? diff->subject : diff->base;
    const int32_t number = line->number ? line->number : line->base_number;
    return source_has_line(file, number) && strspn(source_line(file, number), " \t") > 0;
}

/* An edit need not cost anything itself, as when a loop's bound is raised. The function is taken to end at
 * its last sample. */
static void choose_edits(struct excerpt *excerpt)
{
    const struct source_diff *diff = excerpt->source.diff;
    const struct compared_line *lines = excerpt->lines.items;
    size_t first = 0, end = excerpt->lines.count;
    while (first < end && !is_sampled(&lines[first]) &&
           (!lines[first].number || lines[first].number != excerpt->source.start_line))
        first++;
    /* Without a start line, as in older heap profiles, it reaches up as far as its lines are indented. */
    while (!excerpt->source.start_line && first > 0 && first < end && is_indented(diff, &lines[first - 1]))
        first--;
    while (end > first && !is_sampled(&lines[end - 1]))
        end--;
    for (size_t i = first, count = 0; i < end; i++) {
        if (lines[i].change == LINE_SAME || excerpt->is_shown[i] ||
            !(lines[i].number ? source_line_has_code(diff->subject, lines[i].number)
                              : source_line_has_code(diff->base, lines[i].base_number)))
            continue;
        excerpt->is_shown[i] = count++ < MOST_EDITS;
        excerpt->edits_left_out += !excerpt->is_shown[i];
    }
}

static void add_text(struct grid *grid, const char *text)
{
    struct buffer plain = {0}, cell = {0};
    for (text += strspn(text, " \t"); *text; text++)
        buffer_add_bytes(&plain, *text == '\t' ? " " : text, 1);
    markup_add_visible(&cell, buffer_text(&plain), LONGEST_LINE);
    grid_add(grid, buffer_text(&cell));
    buffer_free(&cell);
    buffer_free(&plain);
}

static void add_amount(struct grid *grid, const struct excerpt *excerpt, int64_t value)
{
    add_text(grid, value ? result_for_people(excerpt->document->result, value).text : ".");
}

static void add_source(struct grid *grid, const struct source_file *file, int32_t number)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%" PRId32, number);
    grid_add(grid, digits);
    add_text(grid, source_has_line(file, number) ? source_line(file, number) : "");
}

static void add_cost(struct grid *grid, const struct excerpt *excerpt, const struct compared_line *line)
{
    const struct cost cost = line->listed ? line->listed->figures.after : (struct cost){0};
    add_amount(grid, excerpt, cost.flat);
    add_amount(grid, excerpt, cost.cum);
    add_source(grid, excerpt->source.file, line->number);
}

static void add_change(struct grid *grid, struct excerpt *excerpt, const struct compared_line *line)
{
    const struct source_diff *diff = excerpt->source.diff;
    const struct figures figures = line->listed ? line->listed->figures : (struct figures){0};
    if (diff && line->change == LINE_CHANGED) {
        static const char *const cells[] = {"-", "", "", ""};
        grid_add_all(grid, cells, COUNT_OF(cells));
        add_source(grid, diff->base, line->base_number);
    }
    grid_add(grid, line->change == LINE_SAME ? " " : line->change == LINE_DELETED ? "-" : "+");
    add_amount(grid, excerpt, figures.before.cum);
    add_amount(grid, excerpt, figures.after.cum);
    const bool is_noise = figures.cum && excerpt->document->summary->judges_noise && !figures.cum_significant;
    excerpt->has_noise |= is_noise;
    struct buffer change = {0};
    buffer_format(&change, is_noise ? "(%s)" : "%s",
                  figures.cum ? document_amount(excerpt->document, figures.cum).text : ".");
    add_text(grid, change.bytes);
    buffer_free(&change);
    if (diff && line->change == LINE_DELETED)
        add_source(grid, diff->base, line->base_number);
    else
        add_source(grid, excerpt->source.file, line->number);
}

/* A reader knows a file by its path in the project, not by where a build had it. */
static const char *shown_path(const struct excerpt *excerpt)
{
    const char *path = excerpt->source.file ? excerpt->source.file->path : excerpt->block->routine->file;
    char *directory = getcwd(NULL, 0);
    const size_t length = directory ? strlen(directory) : 0;
    if (length && text_starts(path, directory) && path[length] == '/')
        path += length + 1;
    free(directory);
    return text_starts(path, "./") ? path + 2 : *path == '/' ? excerpt->block->routine->file : path;
}

static void add_caption(const struct excerpt *excerpt)
{
    const struct block_source *source = &excerpt->source;
    struct buffer *text = &excerpt->document->text, remarks = {0};
    buffer_add(text, "\n");
    markup_add_code(text, excerpt->block->routine->name);
    if (routine_names_file(excerpt->block->routine)) {
        buffer_add(text, " in ");
        markup_add_code(text, shown_path(excerpt));
    }
    buffer_add(&remarks, buffer_text(&source->warning));
    if (excerpt->block->lining.has_moved)
        buffer_join(&remarks, " ", "These are its costs now, not changes.");
    if (!source->file && !source->stale)
        buffer_join(&remarks, " ",
                    source->lookup.verdict == SOURCE_AMBIGUOUS
                        ? "Several files could be its source; --source_path chooses."
                        : "Its source was not found; --source_path says where to look.");
    if (!excerpt->document->summary->comparing && listed_block_overlaps(excerpt->block))
        buffer_join(&remarks, " ", "As it recurses, its lines add up to more than its cum.");
    if (excerpt->has_noise)
        buffer_join(&remarks, " ", "A change in brackets may be noise.");
    if (excerpt->edits_left_out) {
        buffer_join(&remarks, " ", "");
        buffer_format(&remarks, "--list has %zu more edited line%s.", excerpt->edits_left_out,
                      text_plural(excerpt->edits_left_out));
    }
    buffer_add(text, remarks.length ? ". " : "");
    markup_add_prose(text, buffer_text(&remarks));
    buffer_add(text, "\n\n");
    buffer_free(&remarks);
}

static void add_excerpt(struct excerpt *excerpt)
{
    static const char *const costs[] = {"flat", "cum", "line", ""};
    static const char *const changes[] = {" ", "cum before", "after", "change", "line", ""};
    struct grid grid = {excerpt->shows_changes ? "lrrrrl" : "rrrl"};
    grid_add_all(&grid, excerpt->shows_changes ? changes : costs, strlen(grid.alignments));
    for (size_t i = 0; i < excerpt->lines.count; i++) {
        if (excerpt->is_shown[i] && excerpt->shows_changes)
            add_change(&grid, excerpt, &excerpt->lines.items[i]);
        else if (excerpt->is_shown[i])
            add_cost(&grid, excerpt, &excerpt->lines.items[i]);
    }
    struct buffer lines = {0};
    markup_add_columns(&lines, &grid);
    add_caption(excerpt);
    markup_add_block(&excerpt->document->text, excerpt->source.diff ? "diff" : "text", lines.bytes);
    buffer_free(&lines);
    grid_free(&grid);
}

/* Adds `heading` and the lines of the listing's heaviest block, if any is worth showing. */
static bool add_function(struct document *document, const struct listing *listing, int32_t named_line,
                         const char *heading)
{
    const struct listed_block *block = listing->blocks.items;
    struct excerpt excerpt = {document, block,
                              block_source_open(document->report->session->finder, listing, block),
                              document->summary->comparing && !block->lining.has_moved, named_line};
    excerpt.lines = all_lines(listing, &excerpt);
    excerpt.is_shown = memory_zeroed(excerpt.lines.count, sizeof *excerpt.is_shown);
    const bool has_lines = choose_hot_lines(&excerpt);
    if (has_lines && excerpt.shows_changes && excerpt.source.diff)
        choose_edits(&excerpt);
    if (has_lines) {
        buffer_add(&document->text, heading);
        add_excerpt(&excerpt);
    }
    free(excerpt.is_shown);
    vec_free(&excerpt.lines);
    block_source_free(&excerpt.source);
    return has_lines;
}

void document_add_lines(struct document *document)
{
    const char *heading = "\n### Hottest lines\n";
    for (size_t i = 0; i < document->suspects.count; i++) {
        const struct place *place = &document->suspects.items[i];
        const int32_t line = i == 0 && document->notes.verdict.names_line ? place->line : 0;
        const struct listing_scope scope = {.place = *place, .one_file = line != 0};
        struct listing listing = listing_build(document->result, &scope, NULL);
        if (listing.blocks.count && add_function(document, &listing, line, heading))
            heading = "";
        listing_free(&listing);
    }
}
