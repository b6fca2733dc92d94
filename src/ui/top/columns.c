#include "columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "ptui/analysis/views/proportions.h"
#include "ptui/base/text.h"

enum {
    MARGINS = 3,
    LEAST_ROOM_FOR_NAMES = 16,
    ROOM_FOR_NAMES = 24,
    AMPLE_ROOM_FOR_NAMES = 35,
    METRIC_WIDTH = 10,
    LONGEST_HEADING = 18
};

static struct top_sort name_sort(struct top_source source)
{
    return source.metric_table
               ? (struct top_sort){.key = source.sort.key, .column = source.metric_table->columns.count}
               : (struct top_sort){.key = TOP_NAME};
}

bool top_same_column(struct top_sort a, struct top_sort b)
{
    return a.key == b.key && a.part == b.part && a.column == b.column && a.relative == b.relative;
}

static void add(struct top_columns *columns, const struct result *result, const char *heading,
                enum top_key key, enum top_part part, enum column_form form)
{
    const int width = form != FORM_VALUE   ? share_width(result)
                      : part == PART_SHOWN ? figure_width(result)
                                           : amount_width(result);
    columns->items[columns->count++] = (struct top_column){
        heading, {.key = key, .part = part, .relative = form == FORM_RELATIVE}, form, width};
}

static void choose_plain(struct top_columns *columns, struct top_source source, int width)
{
    const struct result *result = source.result;
    const int spare = width - 2 * figure_width(result), share = share_width(result);
    const bool one_share = result_has_shares(result) && spare - share >= ROOM_FOR_NAMES;
    const bool both_shares = one_share && spare - 2 * share >= ROOM_FOR_NAMES;
    /* The metric's own word needs the share beside it to tell flat from cum. */
    const char *word = both_shares ? value_heading(result) : NULL;
    add(columns, result, word ? word : "flat", TOP_FLAT, PART_SHOWN, FORM_VALUE);
    if (both_shares || (one_share && source.sort.key != TOP_CUM))
        add(columns, result, "flat%", TOP_FLAT, PART_SHOWN, FORM_SHARE);
    if (spare - 3 * share >= AMPLE_ROOM_FOR_NAMES && both_shares)
        add(columns, result, "sum%", TOP_FLAT, PART_SHOWN, FORM_RUNNING_SHARE);
    add(columns, result, word ? word : "cum", TOP_CUM, PART_SHOWN, FORM_VALUE);
    if (both_shares || (one_share && source.sort.key == TOP_CUM))
        add(columns, result, "cum%", TOP_CUM, PART_SHOWN, FORM_SHARE);
}

/* The measure that is sorted by gets its before and after first, and then its change against that before. */
static void choose_compared(struct top_columns *columns, struct top_source source, int width)
{
    const struct result *result = source.result;
    const int pair = 2 * amount_width(result), spare = width - 2 * figure_width(result) - pair,
              share = share_width(result);
    for (enum top_key key = TOP_FLAT; key <= TOP_CUM; key++) {
        const bool leads = (key == TOP_CUM) == (source.sort.key == TOP_CUM);
        const bool is_whole = spare - pair - 4 * share >= AMPLE_ROOM_FOR_NAMES;
        if (leads || is_whole) {
            add(columns, result, "before", key, PART_BEFORE, FORM_VALUE);
            add(columns, result, "after", key, PART_AFTER, FORM_VALUE);
        }
        add(columns, result, key == TOP_FLAT ? "Δflat" : "Δcum", key, PART_SHOWN, FORM_VALUE);
        if (is_whole || (leads && (source.sort.relative || spare - share >= LEAST_ROOM_FOR_NAMES)))
            add(columns, result, "vs old", key, PART_SHOWN, FORM_RELATIVE);
        if (result_has_shares(result) && (is_whole || (leads && spare - 2 * share >= AMPLE_ROOM_FOR_NAMES)))
            add(columns, result, "Δ%", key, PART_SHOWN, FORM_SHARE);
    }
}

static const char *metric_table_heading(const char *type, bool briefly)
{
    static const char *const brief[][2] = {
        {"alloc_objects", "allocs"}, {"alloc_space", "alloc'd"},     {"inuse_objects", "objects"},
        {"inuse_space", "in use"},   {"mean size", "mean"},          {"mutex_delay", "held up"},
        {"block_delay", "waited"},   {"mutex_contentions", "holds"}, {"block_contentions", "waits"}};
    for (size_t i = 0; i < COUNT_OF(brief) && briefly; i++)
        if (text_equal(type, brief[i][0]))
            return brief[i][1];
    if (strlen(type) <= LONGEST_HEADING)
        return type;
    /* Long types differ at their ends, so the last whole words are kept. */
    const char *end = type + strlen(type) - LONGEST_HEADING, *gap = strpbrk(end - 1, "_-:/ ");
    return gap && gap[1] ? gap + 1 : end;
}

static int metric_table_width(const struct metric_column *column, bool briefly)
{
    const int heading = (int)strlen(metric_table_heading(column->heading, briefly)) + 2;
    const int values =
        METRIC_WIDTH - (column->unit.family == UNIT_MEMORY ? 1 : 2) + (column->ops ? (int)strlen(" /op") : 0);
    return heading > values ? heading : values;
}

/* Where they do not all fit, those up to the sorted one are shown. */
static void choose_metric_table(struct top_columns *columns, struct top_source source, int width)
{
    const struct metric_column *all = source.metric_table->columns.items;
    const size_t count = source.metric_table->columns.count;
    const struct summary *summary = result_summary(source.result);
    const int sign = (summary->comparing || summary->has_negatives) + summary->judges_noise;
    int whole = 0, used = 0;
    for (size_t i = 0; i < count; i++)
        whole += metric_table_width(&all[i], false) + sign;
    const bool briefly = whole > width - AMPLE_ROOM_FOR_NAMES;
    for (size_t i = 0; i < count; i++) {
        const struct top_column column = {metric_table_heading(all[i].heading, briefly),
                                          {.key = source.sort.key, .column = i},
                                          FORM_VALUE,
                                          metric_table_width(&all[i], briefly) + sign};
        while (columns->count &&
               (used + column.width > width - ROOM_FOR_NAMES || columns->count == MOST_COLUMNS)) {
            if (i > source.sort.column || source.sort.column == count)
                return;
            used -= columns->items[0].width;
            memmove(columns->items, columns->items + 1, --columns->count * sizeof column);
        }
        columns->items[columns->count++] = column;
        used += column.width;
    }
}

struct top_columns top_choose_columns(struct top_source source, int width)
{
    struct top_columns columns = {0};
    if (source.metric_table)
        choose_metric_table(&columns, source, width - MARGINS);
    else if (result_summary(source.result)->comparing)
        choose_compared(&columns, source, width - MARGINS);
    else
        choose_plain(&columns, source, width - MARGINS);
    return columns;
}

static const char *sort_mark(struct top_source source)
{
    return source.sort.reversed == top_same_column(source.sort, name_sort(source)) ? "▾" : "▴";
}

void top_draw_headings(struct pen *pen, const struct top_columns *columns, struct top_source source)
{
    struct buffer heading = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const struct top_column *column = &columns->items[i];
        const bool sorted = top_same_column(column->sort, source.sort) &&
                            (column->form == FORM_VALUE || column->form == FORM_RELATIVE);
        buffer_cut(&heading, 0);
        buffer_format(&heading, "%s%s", column->heading, sorted ? sort_mark(source) : "");
        pen_right(pen, sorted ? STYLE_STRONG : STYLE_DIM, column->width, heading.bytes);
    }
    buffer_free(&heading);
}

void top_draw_name_heading(struct pen *pen, struct top_source source)
{
    const bool by_name = top_same_column(source.sort, name_sort(source));
    const struct summary *summary = result_summary(source.result);
    const bool parts_noise =
        summary->judges_noise && !by_name && source.sort.part == PART_SHOWN && !source.sort.by_growth;
    const char *whose = parts_noise                       ? ", noise (~) last"
                        : source.metric_table             ? ""
                        : summary->meaning == MEANS_MUTEX ? ", in the holder's stack"
                        : summary->meaning == MEANS_BLOCK ? ", in the waiter's stack"
                                                          : "";
    pen_format(pen, by_name ? STYLE_STRONG : STYLE_DIM, "  %s%s%s",
               granularity_noun(summary->query.granularity), whose, by_name ? sort_mark(source) : "");
}

static void draw_metric_table_value(struct pen *pen, const struct top_column *column,
                                    struct top_source source, uint32_t node)
{
    const struct metric_column *shown = &source.metric_table->columns.items[column->sort.column];
    const int64_t value = column->sort.key == TOP_CUM ? shown->costs[node].cum : shown->costs[node].flat;
    const bool comparing = result_summary(source.result)->comparing;
    const bool is_noise = value && shown->noise &&
                          (column->sort.key == TOP_CUM ? shown->noise[node].cum : shown->noise[node].flat);
    const enum style style = is_noise             ? STYLE_DIM
                             : comparing && value ? (value > 0 ? STYLE_GROWN : STYLE_SHRUNK)
                                                  : heat_style(value, shown->total);
    struct buffer text = {0};
    buffer_format(&text, "%s%s", is_noise ? "~" : "",
                  numeral_signed(metric_column_numeral(shown, value), comparing ? value : 0).text);
    pen_right(pen, style, column->width, text.bytes);
    buffer_free(&text);
}

/* A function that was there before is not new, even if its flat is. */
static struct numeral shown_relative(const struct result *result, const struct figures *figures, bool is_flat)
{
    enum { LEAST_FACTOR = 10, LARGEST_FACTOR = 9999 };
    const int64_t before = is_flat ? figures->before.flat : figures->before.cum,
                  after = is_flat ? figures->after.flat : figures->after.cum;
    const double change = relative_change(before, after);
    const char *presence = presence_mark(result, figures);
    struct numeral shown = {""};
    if (*presence)
        snprintf(shown.text, sizeof shown.text, "%s", presence + 1);
    else if (isinf(change))
        shown = (struct numeral){"from 0"};
    else if (before > 0 && change + 1 >= LEAST_FACTOR)
        snprintf(shown.text, sizeof shown.text, "%s×%.0f", change + 1 > LARGEST_FACTOR ? ">" : "",
                 fmin(change + 1, LARGEST_FACTOR));
    else if (before)
        shown = numeral_signed(percent_for_people(change), after - before);
    return shown;
}

static void draw_value(struct pen *pen, const struct top_column *column, const struct result *result,
                       const struct top_row *row)
{
    const struct figures figures = result_figures(result, row->node);
    const struct cost cost = figures_part(&figures, column->sort.part);
    const bool is_flat = column->sort.key == TOP_FLAT,
               significant = is_flat ? figures.flat_significant : figures.cum_significant;
    const int64_t value = is_flat ? cost.flat : cost.cum;
    const enum style style = figure_style(result, value, significant, result_summary(result)->total);
    if (column->form == FORM_RUNNING_SHARE)
        pen_right(pen, STYLE_DIM, column->width, shown_share(result, row->running_flat).text);
    else if (column->form == FORM_RELATIVE)
        pen_right(pen, style, column->width, shown_relative(result, &figures, is_flat).text);
    else if (column->form == FORM_SHARE)
        pen_right(pen, style, column->width, shown_share(result, value).text);
    else if (column->sort.part != PART_SHOWN)
        pen_right(pen, value ? STYLE_PLAIN : STYLE_DIM, column->width, shown_amount(result, value).text);
    else if (is_flat)
        draw_figure(pen, result, style, value, significant);
    else
        draw_cum(pen, result, style, row->node, &figures);
}

void top_draw_figures(struct pen *pen, const struct top_columns *columns, struct top_source source,
                      const struct top_row *row)
{
    for (size_t i = 0; i < columns->count; i++) {
        if (source.metric_table)
            draw_metric_table_value(pen, &columns->items[i], source, row->node);
        else
            draw_value(pen, &columns->items[i], source.result, row);
    }
}

void top_describe_sort(struct buffer *out, struct top_source source)
{
    const struct top_sort sort = source.sort;
    const char *measure = sort.key == TOP_CUM ? "cum" : "flat";
    if (source.metric_table)
        buffer_format(out, "%s, by %s", measure,
                      sort.column < source.metric_table->columns.count
                          ? source.metric_table->columns.items[sort.column].heading
                          : "name");
    else if (sort.key == TOP_NAME)
        buffer_add(out, "by name");
    else if (sort.part != PART_SHOWN)
        buffer_format(out, "by %s %s", measure, sort.part == PART_BEFORE ? "before" : "after");
    else if (sort.relative)
        buffer_format(out, "by %s vs old", measure);
    else if (sort.by_growth)
        buffer_format(out, "by growth in %s", measure);
    else
        buffer_format(out, "by %s%s", result_summary(source.result)->comparing ? "change in " : "", measure);
    buffer_add(out, sort.reversed ? ", reversed" : "");
}

struct top_sort top_next_sort(struct top_source source)
{
    const struct top_sort sort = source.sort;
    if (source.metric_table)
        return (struct top_sort){.key = sort.key,
                                 .column = (sort.column + 1) % (source.metric_table->columns.count + 1)};
    if (sort.key == TOP_FLAT)
        return (struct top_sort){.key = TOP_CUM, .part = sort.part, .relative = sort.relative};
    if (sort.key == TOP_CUM && result_summary(source.result)->comparing && !sort.relative)
        return sort.part == PART_AFTER ? (struct top_sort){.key = TOP_FLAT, .relative = true}
                                       : (struct top_sort){.key = TOP_FLAT, .part = sort.part + 1};
    return (struct top_sort){.key = sort.key == TOP_NAME ? TOP_FLAT : TOP_NAME};
}

struct top_sort top_sort_at(const struct top_columns *columns, int column, struct top_source source)
{
    size_t i = 0;
    while (i < columns->count && (column -= columns->items[i].width) >= 0)
        i++;
    struct top_sort sort = i < columns->count ? columns->items[i].sort : name_sort(source);
    sort.reversed = top_same_column(sort, source.sort) && !source.sort.reversed;
    return sort;
}
