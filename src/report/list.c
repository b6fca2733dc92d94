#include <inttypes.h>

#include "list.h"

/* Walks a block's lines in order: those with figures, and the source around them. */
struct cursor {
    const struct listed_line *next, *end;
    const struct source_file *file;
    int64_t next_text, last_text;

    int32_t number;
    const char *text; /* or NULL */
    struct figures figures;
};

static struct cursor first_line(const struct listing *listing, const struct listed_block *block,
                                const struct block_source *source)
{
    const struct source_file *file = source->file;
    const struct listed_line *lines = listing->lines.items + block->first_line;
    struct cursor cursor = {.next = lines, .end = lines + block->line_count, .file = file, .next_text = 1};
    const struct listed_line *numbered = lines;
    while (numbered < cursor.end && numbered->number <= 0)
        numbered++;
    if (file && numbered < cursor.end) {
        const int32_t start = block->routine->start_line;
        const int64_t first = start > 0 ? start : numbered->number - MARGIN_LINES;
        const int64_t last = (int64_t)cursor.end[-1].number + MARGIN_LINES;
        cursor.next_text = first < 1 ? 1 : first < numbered->number ? first : numbered->number;
        cursor.last_text = last < source_line_count(file) ? last : source_line_count(file);
    } else if (file && source_has_line(file, source->start_line)) {
        const int64_t last = (int64_t)source->start_line + MARGIN_LINES;
        cursor.next_text = source->start_line;
        cursor.last_text = last < source_line_count(file) ? last : source_line_count(file);
    }
    return cursor;
}

static bool next_line(struct cursor *cursor)
{
    const bool has_text = cursor->next_text <= cursor->last_text, has_figures = cursor->next < cursor->end;
    if (!has_text && !has_figures)
        return false;
    cursor->number = has_figures && (!has_text || cursor->next->number < cursor->next_text)
                         ? cursor->next->number
                         : (int32_t)cursor->next_text;
    cursor->text = cursor->file && source_has_line(cursor->file, cursor->number)
                       ? source_line(cursor->file, cursor->number)
                       : NULL;
    cursor->figures = (struct figures){0};
    if (has_figures && cursor->next->number == cursor->number) {
        cursor->figures = cursor->next->figures;
        cursor->next++;
    }
    if (cursor->number == cursor->next_text)
        cursor->next_text++;
    return true;
}

static void write_text_warnings(const struct report *report, const struct listed_block *block,
                                const struct block_source *source)
{
    const struct source_lookup *lookup = &source->lookup;
    if (source->warning.length && lookup->file)
        text_line(report->out, " Source: ", lookup->file->path);
    if (source->warning.length)
        text_line(report->out, " Warning: ", source->warning.bytes);
    if (!routine_names_file(block->routine)) {
        text_line(report->out, "No source information for ", block->routine->name);
    } else if (source->stale) {
        fputs(" Its text is left out; give the right version's directory with --source_path.\n", report->out);
    } else if (!lookup->file) {
        const bool ambiguous = lookup->verdict == SOURCE_AMBIGUOUS;
        fputs(ambiguous
                  ? " Error: several files could be the source; choose with --source_path:\n"
                  : " Error: the source was not found; give its directory with --source_path. Looked at:\n",
              report->out);
        for (size_t i = 0; i < lookup->places.count; i++)
            text_line(report->out, "   ", lookup->places.items[i]);
    }
    if (listed_block_overlaps(block))
        fputs(" Note: the lines add up to more than the function's cum, as recursion puts several in one "
              "stack.\n",
              report->out);
}

static void write_text_block(const struct report *report, const struct listing *listing,
                             const struct listed_block *block, const struct block_source *source)
{
    FILE *out = report->out;
    text_routine(report, block->routine, block->routine->file, &block->figures);
    write_text_warnings(report, block, source);
    if (block->lining.map.diff) {
        list_compared_as_text(report, listing, block, source);
        return;
    }
    for (struct cursor line = first_line(listing, block, source); next_line(&line);) {
        if (!line.number && block->line_count == 1)
            continue;
        text_line_cost(report, &line.figures);
        fprintf(out, "%6" PRId32 ":", line.number);
        list_write_source(out, line.text);
    }
}

static void write_json_lines(struct json *json, const struct report *report, const struct listing *listing,
                             const struct listed_block *block, const struct block_source *source)
{
    for (struct cursor line = first_line(listing, block, source); next_line(&line);) {
        const int64_t base_number =
            line.number > 0 ? (int64_t)line.number - block->lining.shift : line.number;
        json_begin_object(json, NULL);
        json_integer(json, "line", line.number);
        if (result_summary(report->result)->comparing)
            json_optional_integer(json, "base_line", base_number,
                                  !block->lining.is_new && (base_number > 0 || line.number <= 0));
        json_figures(json, report, &line.figures);
        json_text(json, "text", line.text);
        json_end_object(json);
    }
}

static void write_json_block(struct json *json, const struct report *report, const struct listing *listing,
                             const struct listed_block *block, const struct block_source *source)
{
    const struct source_file *file = source->file;
    json_begin_object(json, NULL);
    json_text(json, "name", block->routine->name);
    json_text(json, "file", *block->routine->file ? block->routine->file : NULL);
    if (block->routine->distinction)
        json_optional_integer(json, "line", block->routine->start_line, block->routine->start_line > 0);
    json_text(json, "source", file ? file->path : NULL);
    json_text(json, "source_warning", source->warning.length ? source->warning.bytes : NULL);
    json_figures(json, report, &block->figures);
    const struct source_diff *diff = block->lining.map.diff;
    if (result_summary(report->result)->comparing) {
        json_text(json, "base_source", diff ? diff->base->path : NULL);
        json_bool(json, "lines_moved", block->lining.has_moved);
    }
    json_begin_array(json, "lines");
    (diff ? list_compared_as_json : write_json_lines)(json, report, listing, block, source);
    json_end_array(json);
    json_end_object(json);
}

static int compare_by_name(const void *first, const void *second, void *context)
{
    (void)context;
    const struct routine *a = (*(const struct listed_block *const *)first)->routine;
    const struct routine *b = (*(const struct listed_block *const *)second)->routine;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : ORDER(a->start_line, b->start_line);
    return order ? order : ORDER(a, b);
}

static void write_blocks(const struct report *report, const struct listing *listing)
{
    VEC(const struct listed_block *) blocks = {0};
    for (size_t i = 0; i < listing->blocks.count; i++)
        vec_push(&blocks, &listing->blocks.items[i]);
    vec_sort(&blocks, compare_by_name, NULL);

    struct json json = {0};
    if (report->options.json) {
        json = json_begin_report(report);
        json_begin_array(&json, "functions");
    } else {
        text_listing_total(report);
    }
    for (size_t i = 0; i < blocks.count; i++) {
        struct block_source source = block_source_open(report->session->finder, listing, blocks.items[i]);
        if (report->options.json)
            write_json_block(&json, report, listing, blocks.items[i], &source);
        else
            write_text_block(report, listing, blocks.items[i], &source);
        block_source_free(&source);
    }
    if (report->options.json) {
        json_end_array(&json);
        json_end_document(&json);
    }
    vec_free(&blocks);
}

bool list_report(const struct report *report, struct error *error)
{
    const struct listing_scope scope = {.names = regex_compile(report->options.argument, error)};
    if (!scope.names)
        return false;
    struct listing listing = listing_build(report->result, &scope, NULL);
    const bool ok =
        regex_check(scope.names, error) && (listing.blocks.count || report_no_match(report, error));
    if (ok)
        write_blocks(report, &listing);
    listing_free(&listing);
    regex_free(scope.names);
    return ok;
}
