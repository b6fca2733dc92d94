/* The lines of a listing whose two sides are aligned by a diff. */
#include <inttypes.h>

#include "list.h"
#include "ptui/workspace/annotate/compared_lines.h"

/* The rows of one function, within those of its file. */
struct excerpt {
    compared_lines rows;
    size_t first, end;
    const struct source_diff *texts; /* NULL if they may not be shown */
};

static bool is_in_text(const struct source_diff *diff, const struct compared_line *row)
{
    return row->change == LINE_DELETED || source_has_line(diff->subject, row->number);
}

static struct excerpt excerpt_of(const struct listing *listing, const struct listed_block *block,
                                 const struct block_source *source)
{
    struct excerpt excerpt = {compared_lines_of(listing, block), SIZE_MAX, 0, source->diff};
    const bool is_gone = !block->figures.after.cum;
    bool has_start = false;
    for (size_t i = 0; source->diff && i < excerpt.rows.count; i++) {
        const struct compared_line *row = &excerpt.rows.items[i];
        const bool starts = block->routine->start_line > 0 &&
                            (is_gone ? row->base_number : row->number) == block->routine->start_line;
        if (!starts && !(row->listed && is_in_text(source->diff, row)))
            continue;
        has_start |= starts;
        excerpt.first = i < excerpt.first ? i : excerpt.first;
        excerpt.end = i + 1 + MARGIN_LINES;
    }
    if (!has_start && excerpt.end)
        excerpt.first = excerpt.first > MARGIN_LINES ? excerpt.first - MARGIN_LINES : 0;
    return excerpt;
}

static bool is_shown(const struct excerpt *excerpt, size_t index)
{
    return excerpt->rows.items[index].listed || (index >= excerpt->first && index < excerpt->end);
}

static const char *base_text(const struct excerpt *excerpt, const struct compared_line *row)
{
    return excerpt->texts && is_in_text(excerpt->texts, row) && row->base_number
               ? source_line(excerpt->texts->base, row->base_number)
               : NULL;
}

static const char *text_of(const struct excerpt *excerpt, const struct compared_line *row)
{
    return excerpt->texts && source_has_line(excerpt->texts->subject, row->number)
               ? source_line(excerpt->texts->subject, row->number)
               : base_text(excerpt, row);
}

static void write_number(FILE *out, int32_t number, bool is_known)
{
    if (is_known)
        fprintf(out, " %6" PRId32, number);
    else
        fprintf(out, " %6s", ".");
}

static void write_text_row(const struct report *report, const struct excerpt *excerpt,
                           const struct compared_line *row)
{
    FILE *out = report->out;
    const struct figures figures = row->listed ? row->listed->figures : (struct figures){0};
    if (row->change == LINE_CHANGED && base_text(excerpt, row)) {
        fprintf(out, "%61s:", "was");
        list_write_source(out, base_text(excerpt, row));
    }
    text_line_cost(report, &figures);
    fprintf(out, "%10s %10s %c %c", figures.before.cum ? text_amount(report, figures.before.cum).text : ".",
            figures.after.cum ? text_amount(report, figures.after.cum).text : ".",
            figures_significant(&figures) ? '*' : ' ', line_change_mark(row->change));
    write_number(out, row->base_number, row->change != LINE_ADDED);
    write_number(out, row->number, row->change != LINE_DELETED);
    fputc(':', out);
    list_write_source(out, text_of(excerpt, row));
}

void list_compared_as_text(const struct report *report, const struct listing *listing,
                           const struct listed_block *block, const struct block_source *source)
{
    struct excerpt excerpt = excerpt_of(listing, block, source);
    text_line(report->out, " Base source: ", block->lining.map.diff->base->path);
    fprintf(report->out, "%10s %10s %10s %10s %10s %6s  (%s+ added, - deleted, ! changed)\n", "flat", "cum",
            "cum_before", "cum_after", "base", "line",
            result_summary(report->result)->judges_noise ? "* significant, " : "");
    for (size_t i = 0; i < excerpt.rows.count; i++)
        if (is_shown(&excerpt, i))
            write_text_row(report, &excerpt, &excerpt.rows.items[i]);
    vec_free(&excerpt.rows);
}

void list_compared_as_json(struct json *json, const struct report *report, const struct listing *listing,
                           const struct listed_block *block, const struct block_source *source)
{
    static const char *const edits[] = {
        [LINE_SAME] = NULL, [LINE_CHANGED] = "changed", [LINE_ADDED] = "added", [LINE_DELETED] = "deleted"};
    struct excerpt excerpt = excerpt_of(listing, block, source);
    for (size_t i = 0; i < excerpt.rows.count; i++) {
        const struct compared_line *row = &excerpt.rows.items[i];
        if (!is_shown(&excerpt, i))
            continue;
        json_begin_object(json, NULL);
        json_optional_integer(json, "line", row->number, row->change != LINE_DELETED);
        json_optional_integer(json, "base_line", row->base_number, row->change != LINE_ADDED);
        json_figures(json, report, row->listed ? &row->listed->figures : &(struct figures){0});
        json_text(json, "text", text_of(&excerpt, row));
        json_text(json, "edit", edits[row->change]);
        if (row->change == LINE_CHANGED)
            json_text(json, "base_text", base_text(&excerpt, row));
        json_end_object(json);
    }
    vec_free(&excerpt.rows);
}
