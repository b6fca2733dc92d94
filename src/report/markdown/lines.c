/* The hottest lines of the few functions that matter most. */
#include <inttypes.h>

#include "ptui/analysis/views/proportions.h"
#include "ptui/analysis/views/start.h"
#include "ptui/workspace/annotate/block_source.h"
#include "sections.h"

enum { MOST_LINES = 4, LONGEST_LINE = 160 };

static const double least_suspect_share = 0.02;

static bool is_suspect(const struct document *document, const struct place *place)
{
    for (size_t i = 0; i < document->suspects.count; i++)
        if (text_equal(document->suspects.items[i].name, place->name) &&
            text_equal(document->suspects.items[i].home, place->home))
            return true;
    return false;
}

void document_choose_suspects(struct document *document)
{
    if (document->notes.verdict.is_found)
        vec_push(&document->suspects, document->notes.verdict.place);
    struct result *own = document->by_function = start_own_result(document->result, NULL);
    if (!own)
        return;
    struct top top =
        top_build(own, (struct top_sort){.key = TOP_FLAT, .part = PART_SUMMED}, (struct trim){0});
    const uint64_t least = (uint64_t)result_cutoff(own, result_all_node(own), least_suspect_share);
    for (size_t i = 0; i < top.rows.count && document->suspects.count < MOST_SUSPECTS; i++) {
        const uint32_t node = top.rows.items[i].node;
        const struct figures figures = result_figures(own, node);
        if (magnitude(figures.summed.flat) <= least)
            break;
        const struct routine *routine = result_routine(own, result_node(own, node)->routine);
        const struct place place = result_place(own, node);
        if (!routine->synthetic && !routine->unnamed && !is_suspect(document, &place) &&
            (figures.flat_significant || !document->summary->judges_noise))
            vec_push(&document->suspects, place);
    }
    top_free(&top);
}

/* One function's lines in one file. */
struct excerpt {
    struct document *document;
    const struct listed_block *block;
    struct block_source source;
    int32_t named_line; /* by the verdict; or 0 */
    VEC(const struct listed_line *) lines;
};

static int compare_by_heat(const void *first, const void *second, void *context)
{
    const struct excerpt *excerpt = context;
    const struct listed_line *a = *(const struct listed_line *const *)first;
    const struct listed_line *b = *(const struct listed_line *const *)second;
    int order = ORDER(b->number == excerpt->named_line, a->number == excerpt->named_line);
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : ORDER(a, b);
}

static int compare_by_place(const void *first, const void *second, void *context)
{
    (void)context;
    return ORDER(*(const struct listed_line *const *)first, *(const struct listed_line *const *)second);
}

static void choose_lines(struct excerpt *excerpt, const struct listing *listing)
{
    const struct listed_block *block = excerpt->block;
    for (size_t i = 0; i < block->line_count; i++) {
        const struct listed_line *line = &listing->lines.items[block->first_line + i];
        if (line->number > 0 && document_wants(excerpt->document, &line->figures) &&
            (line->number == excerpt->named_line || figures_are_notable(&line->figures, &block->figures)))
            vec_push(&excerpt->lines, line);
    }
    vec_sort(&excerpt->lines, compare_by_heat, excerpt);
    if (excerpt->lines.count > MOST_LINES)
        excerpt->lines.count = MOST_LINES;
    vec_sort(&excerpt->lines, compare_by_place, NULL);
}

static void add_visible(struct grid *grid, const char *text)
{
    struct buffer plain = {0}, cell = {0};
    for (text += strspn(text, " \t"); *text; text++)
        buffer_add_bytes(&plain, *text == '\t' ? " " : text, 1);
    markup_add_visible(&cell, buffer_text(&plain), LONGEST_LINE);
    grid_add(grid, buffer_text(&cell));
    buffer_free(&cell);
    buffer_free(&plain);
}

static void add_line(struct grid *grid, const struct excerpt *excerpt, const struct listed_line *line)
{
    const struct document *document = excerpt->document;
    const struct source_file *file = excerpt->source.file;
    char number[16];
    snprintf(number, sizeof number, "%" PRId32, line->number);
    add_visible(grid, document_amount(document, line->figures.flat).text);
    add_visible(grid, document_amount(document, line->figures.cum).text);
    grid_add(grid, number);
    add_visible(grid, source_has_line(file, line->number) ? source_line(file, line->number) : "");
}

static void add_caption(const struct excerpt *excerpt)
{
    const struct block_source *source = &excerpt->source;
    struct buffer *text = &excerpt->document->text, name = {0};
    buffer_add(&name, excerpt->block->routine->name);
    buffer_add(text, "\n");
    markup_add_code(text, name.bytes);
    buffer_free(&name);
    if (routine_names_file(excerpt->block->routine)) {
        buffer_add(text, " in ");
        markup_add_code(text, excerpt->block->routine->file);
    }
    if (source->warning.length) {
        buffer_add(text, ". ");
        markup_add_prose(text, source->warning.bytes);
    } else if (!source->file) {
        buffer_add(text, ". Its source was not found; `--source_path` says where to look.");
    }
    if (listed_block_overlaps(excerpt->block))
        buffer_format(text, "%s As it recurses, its lines add up to more than its cum.",
                      source->warning.length || !source->file ? "" : ".");
    buffer_add(text, "\n\n");
}

static void add_excerpt(const struct excerpt *excerpt)
{
    static const char *const headings[] = {"flat", "cum", "line", ""};
    struct grid grid = {"rrrl"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        grid_add(&grid, headings[i]);
    for (size_t i = 0; i < excerpt->lines.count; i++)
        add_line(&grid, excerpt, excerpt->lines.items[i]);
    struct buffer lines = {0};
    markup_add_columns(&lines, &grid);
    add_caption(excerpt);
    markup_add_block(&excerpt->document->text, "text", lines.bytes);
    buffer_free(&lines);
    grid_free(&grid);
}

void document_add_lines(struct document *document)
{
    bool has_heading = false;
    for (size_t i = 0; i < document->suspects.count; i++) {
        const struct place *place = &document->suspects.items[i];
        const bool is_named =
            i == 0 && document->notes.verdict.is_found && document->notes.verdict.names_line;
        struct listing listing = listing_build(
            document->result, &(struct listing_scope){.place = *place, .one_file = is_named}, NULL);
        if (listing.blocks.count && !document->summary->comparing) {
            const struct listed_block *block = listing.blocks.items;
            struct excerpt excerpt = {document, block,
                                      block_source_open(document->report->session->finder, &listing, block),
                                      is_named ? place->line : 0};
            choose_lines(&excerpt, &listing);
            if (excerpt.lines.count) {
                buffer_add(&document->text, has_heading ? "" : "\n### Hottest lines\n");
                has_heading = true;
                add_excerpt(&excerpt);
            }
            vec_free(&excerpt.lines);
            block_source_free(&excerpt.source);
        }
        listing_free(&listing);
    }
}
