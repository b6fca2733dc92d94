#include "top_columns.h"

enum { ROOM_FOR_NAMES = 24, AMPLE_ROOM_FOR_NAMES = 35 };

static void add(struct top_columns *columns, const struct analysis *analysis, const char *heading,
                enum top_key key, enum column_form form)
{
    const int width = form == FORM_VALUE ? figure_width(analysis) : share_width(analysis);
    columns->items[columns->count++] = (struct top_column){heading, key, form, width};
}

struct top_columns top_choose_columns(const struct analysis *analysis, struct top_sort sort, int width)
{
    const int spare = width - 3 - 2 * figure_width(analysis), share = share_width(analysis);
    const bool both_shares = spare - 2 * share >= ROOM_FOR_NAMES, one_share = spare - share >= ROOM_FOR_NAMES;
    struct top_columns columns = {0};
    add(&columns, analysis, "flat", TOP_FLAT, FORM_VALUE);
    if (both_shares || (one_share && sort.key != TOP_CUM))
        add(&columns, analysis, "flat%", TOP_FLAT, FORM_SHARE);
    if (spare - 3 * share >= AMPLE_ROOM_FOR_NAMES)
        add(&columns, analysis, "sum%", TOP_FLAT, FORM_RUNNING_SHARE);
    add(&columns, analysis, "cum", TOP_CUM, FORM_VALUE);
    if (both_shares || (one_share && sort.key == TOP_CUM))
        add(&columns, analysis, "cum%", TOP_CUM, FORM_SHARE);
    return columns;
}

static const char *sort_mark(struct top_sort sort)
{
    return sort.reversed == (sort.key == TOP_NAME) ? "▾" : "▴";
}

void top_draw_headings(struct pen *pen, const struct top_columns *columns, const struct analysis *analysis,
                       struct top_sort sort)
{
    struct buffer heading = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const struct top_column *column = &columns->items[i];
        const bool sorted = column->key == sort.key && column->form == FORM_VALUE;
        buffer_cut(&heading, 0);
        buffer_format(&heading, "%s%s", column->heading, sorted ? sort_mark(sort) : "");
        pen_right(pen, sorted ? STYLE_STRONG : STYLE_DIM, column->width, heading.bytes);
    }
    pen_format(pen, sort.key == TOP_NAME ? STYLE_STRONG : STYLE_DIM, "  %s%s",
               granularity_noun(analysis_summary(analysis)->query.granularity),
               sort.key == TOP_NAME ? sort_mark(sort) : "");
    buffer_free(&heading);
}

void top_draw_figures(struct pen *pen, const struct top_columns *columns, const struct analysis *analysis,
                      const struct top_row *row)
{
    const struct figures figures = analysis_figures(analysis, row->node);
    for (size_t i = 0; i < columns->count; i++) {
        const struct top_column *column = &columns->items[i];
        const int64_t value = column->key == TOP_FLAT ? figures.flat : figures.cum;
        const enum style heat = heat_style(value, analysis_summary(analysis)->total);
        if (column->form == FORM_RUNNING_SHARE)
            pen_right(pen, STYLE_DIM, column->width, shown_share(analysis, row->running_flat).text);
        else
            pen_right(pen, heat, column->width,
                      (column->form == FORM_VALUE ? shown_figure : shown_share)(analysis, value).text);
    }
}

void top_describe_sort(struct buffer *out, const struct analysis *analysis, struct top_sort sort)
{
    static const char *const names[] = {[TOP_FLAT] = "flat", [TOP_CUM] = "cum", [TOP_NAME] = "name"};
    (void)analysis;
    buffer_format(out, "%s%s", names[sort.key], sort.reversed ? ", reversed" : "");
}

struct top_sort top_next_sort(const struct analysis *analysis, struct top_sort sort)
{
    (void)analysis;
    return (struct top_sort){.key = sort.key == TOP_NAME ? TOP_FLAT : sort.key + 1};
}

struct top_sort top_sort_at(const struct top_columns *columns, int column, struct top_sort sort)
{
    size_t i = 0;
    while (i < columns->count && (column -= columns->items[i].width) >= 0)
        i++;
    const enum top_key key = i < columns->count ? columns->items[i].key : TOP_NAME;
    return (struct top_sort){key, key == sort.key && !sort.reversed};
}
