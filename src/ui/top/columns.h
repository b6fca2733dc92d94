/* The columns of the top pane: which fit, what they show and how they sort. */
#ifndef PTUI_SRC_UI_TOP_COLUMNS_H
#define PTUI_SRC_UI_TOP_COLUMNS_H

#include "ptui/analysis/views/metric_table.h"
#include "ui/widgets/widgets.h"

enum { MOST_COLUMNS = 24 };

enum column_form { FORM_VALUE, FORM_SHARE, FORM_RUNNING_SHARE, FORM_RELATIVE };

struct top_column {
    const char *heading;
    struct top_sort sort; /* which also says what the column shows */
    enum column_form form;
    int width;
};

/* What the columns are drawn from. `metric_table` is NULL while one metric is shown. */
struct top_source {
    const struct result *result;
    const struct metric_table *metric_table;
    struct top_sort sort;
};

struct top_columns {
    struct top_column items[MOST_COLUMNS];
    size_t count;
};

/* Whether two orders go by the same column, in whichever direction. */
bool top_same_column(struct top_sort a, struct top_sort b);

/* Chooses as many columns as leave room for names in `width`. */
struct top_columns top_choose_columns(struct top_source source, int width);

/* Draws the columns' headings, with a mark on the sorted one. */
void top_draw_headings(struct pen *pen, const struct top_columns *columns, struct top_source source);

/* Draws the heading of the names. */
void top_draw_name_heading(struct pen *pen, struct top_source source);

/* Draws a row's figure in each column. */
void top_draw_figures(struct pen *pen, const struct top_columns *columns, struct top_source source,
                      const struct top_row *row);

/* Adds the order in words, for the title. */
void top_describe_sort(struct buffer *out, struct top_source source);

/* Returns the order that the s key goes on to. */
struct top_sort top_next_sort(struct top_source source);

/* Returns the order that a click on the heading at `column` asks for. */
struct top_sort top_sort_at(const struct top_columns *columns, int column, struct top_source source);

#endif
