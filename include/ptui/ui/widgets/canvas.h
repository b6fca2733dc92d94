/* A grid of cells to draw on. Cells carry styles, which the terminal turns into colours. */
#ifndef PTUI_UI_WIDGETS_CANVAS_H
#define PTUI_UI_WIDGETS_CANVAS_H

#include <stdbool.h>

#include "ptui/base/buffer.h"

enum style {
    STYLE_PLAIN,
    STYLE_DIM,
    STYLE_STRONG,
    STYLE_BANNER,
    STYLE_TITLE,
    STYLE_KEY,
    STYLE_WARNING,
    STYLE_MATCH,
    STYLE_WARM,
    STYLE_HOT,
    STYLE_HOTTEST,
    STYLE_GROWN,
    STYLE_SHRUNK,
    STYLE_KEYWORD,
    STYLE_TYPE,
    STYLE_STRING,
    STYLE_NUMBER,
    STYLE_COMMENT,
    STYLE_BAR,          /* of the timeline */
    STYLE_BAR_SELECTED, /* the selection's part of one */
    STYLE_BAR_OUTSIDE,  /* of the range, as is the next */
    STYLE_BAR_SELECTED_OUTSIDE,
    STYLE_BAR_SPLIT, /* the selection's colour on the bar's */
    STYLE_FRAME,     /* two shades for each tone of a flame graph */
    STYLE_FRAME_LAST = STYLE_FRAME + 31,
    STYLE_FRAME_ABOVE, /* the zoom */
    STYLE_FRAME_MATCH,
    STYLE_FRAME_HOLDS_MATCH, /* somewhere among its thin frames */
    STYLE_FRAME_CURSOR,
    STYLE_COUNT,
};

enum highlight { HIGHLIGHT_NONE, HIGHLIGHT_FOLLOWING, HIGHLIGHT_FOCUSED };

struct cell {
    uint32_t character; /* 0 in the second half of a wide one */
    uint32_t marks[2];  /* that combine with it, or 0 */
    uint8_t style, highlight;
};

struct canvas {
    int height, width;
    bool ascii;    /* other characters get stand-ins */
    bool coloured; /* styles can fill a cell, so shapes need no outline */
    struct cell *cells;
    int caret_row, caret_column; /* the row is negative while there is no caret */
};

/* A rectangle of a canvas. What is drawn outside it is dropped. */
struct area {
    struct canvas *canvas;
    int top, left, height, width;
};

/* Writes along one row. Everything that reaches the screen is made safe and measured here. */
struct pen {
    struct canvas *canvas;
    int row, column, start, end;
    int hidden; /* columns still to be skipped, for scrolling sideways */
};

/* Gives the canvas its size and blanks it. Returns all of it. */
struct area canvas_reset(struct canvas *canvas, int height, int width);

/* Returns the cell at a position, which must be on the canvas. */
static inline struct cell *canvas_cell(const struct canvas *canvas, int row, int column)
{
    return &canvas->cells[(size_t)row * (size_t)canvas->width + (size_t)column];
}

/* Adds a row's text, without trailing blanks. */
void canvas_row_text(const struct canvas *canvas, int row, struct buffer *out);

/* Frees the cells. */
void canvas_free(struct canvas *canvas);

/* Takes `count` rows from the top of `area`, or as many as it has. */
struct area area_take_top(struct area *area, int count);

/* The same from the bottom. */
struct area area_take_bottom(struct area *area, int count);

/* The same for columns at the left. */
struct area area_take_left(struct area *area, int count);

/* Whether a position on the canvas lies in the area. */
bool area_contains(struct area area, int row, int column);

/* Returns a pen at the start of a row of the area. Outside the area it has no room. */
struct pen area_pen(struct area area, int row);

/* Highlights a row across the area, once it is drawn. */
void area_highlight_row(struct area area, int row, enum highlight highlight);

/* Returns the columns that are left. */
static inline int pen_room(const struct pen *pen)
{
    return pen->end - pen->column;
}

/* Returns the columns that `text` takes on the pen's canvas. */
int pen_measure(const struct pen *pen, const char *text);

/* Writes a character, or its stand-in if it is a control or the canvas is ASCII. */
void pen_put(struct pen *pen, enum style style, uint32_t character);

/* Writes as much of `text` as fits. */
void pen_write(struct pen *pen, enum style style, const char *text);

/* The same, formatted. */
PRINTF_LIKE(3, 4) void pen_format(struct pen *pen, enum style style, const char *format, ...);

/* Writes a character `count` times, or as often as it fits. */
void pen_repeat(struct pen *pen, enum style style, uint32_t character, int count);

/* Writes `text` at the right of `width` columns. */
void pen_right(struct pen *pen, enum style style, int width, const char *text);

#endif
