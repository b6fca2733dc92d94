/* The columns of the top pane: which fit, what they show and how they sort. */
#ifndef PTUI_SRC_UI_TOP_COLUMNS_H
#define PTUI_SRC_UI_TOP_COLUMNS_H

#include "widgets.h"

enum { MOST_COLUMNS = 12 };

enum column_form { FORM_VALUE, FORM_SHARE, FORM_RUNNING_SHARE };

struct top_column {
    const char *heading;
    enum top_key key;
    enum column_form form;
    int width;
};

struct top_columns {
    struct top_column items[MOST_COLUMNS];
    size_t count;
};

/* Chooses as many columns as leave room for names in `width`. */
struct top_columns top_choose_columns(const struct analysis *analysis, struct top_sort sort, int width);

void top_draw_headings(struct pen *pen, const struct top_columns *columns, const struct analysis *analysis,
                       struct top_sort sort);
void top_draw_figures(struct pen *pen, const struct top_columns *columns, const struct analysis *analysis,
                      const struct top_row *row);

void top_describe_sort(struct buffer *out, const struct analysis *analysis, struct top_sort sort);
struct top_sort top_next_sort(const struct analysis *analysis, struct top_sort sort);

/* Returns the order that a click on the heading at `column` asks for. */
struct top_sort top_sort_at(const struct top_columns *columns, int column, struct top_sort sort);

#endif
