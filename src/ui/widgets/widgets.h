/* What the panes draw with: figures, names and paragraphs. */
#ifndef PTUI_SRC_UI_WIDGETS_WIDGETS_H
#define PTUI_SRC_UI_WIDGETS_WIDGETS_H

#include "ptui/analysis/views/top.h"
#include "ptui/ui/widgets/canvas.h"

/* An amount in the result's unit. */
struct numeral shown_amount(const struct result *result, int64_t value);

/* A figure, which in a comparison is a change and has a sign. */
struct numeral shown_figure(const struct result *result, int64_t value);

/* A figure as a percentage of the total. */
struct numeral shown_share(const struct result *result, int64_t value);

/* Returns the columns that any amount of the result fits in, with a gap before it. */
int amount_width(const struct result *result);

/* The same for a figure, with its marks and its heading. */
int figure_width(const struct result *result);

/* The same for a percentage. */
int share_width(const struct result *result);

/* Returns the style for a value that is so much of `whole`. */
enum style heat_style(int64_t value, int64_t whole);

/* Returns that heat or, in a comparison, the style of a rise, a fall or noise. */
enum style figure_style(const struct result *result, int64_t value, bool significant, int64_t whole);

/* Draws a figure in figure_width. A change that is within noise gets a ~ before it. */
void draw_figure(struct pen *pen, const struct result *result, enum style style, int64_t value,
                 bool significant);

/* Draws one that the file does not state, with ≈ before it. */
void draw_estimate(struct pen *pen, const struct result *result, enum style style, int64_t value);

/* Draws a node's cum likewise, with ≥ before it if cut stacks may have lost the node. */
void draw_cum(struct pen *pen, const struct result *result, enum style style, uint32_t node,
              const struct figures *figures);

/* Returns what a column of the metric's values is called in its own words, or NULL to call it flat or cum. */
const char *value_heading(const struct result *result);

/* In a comparison, draws two columns of amount_width; otherwise nothing. */
void draw_before_and_after(struct pen *pen, const struct result *result, int64_t before, int64_t after);

/* Skips those two columns, writing their headings if asked. They say cum, since top may show flat. */
void skip_before_and_after(struct pen *pen, const struct result *result, bool with_headings);

/* Draws the heading "flat" or "cum", or of their change, in figure_width. */
void draw_figure_heading(struct pen *pen, const struct result *result, const char *measure);

/* Returns " new" or " gone" for what only one side of a comparison has, else "". */
const char *presence_mark(const struct result *result, const struct figures *figures);

/* Draws the mark of the cursor's row, or a blank, and returns a pen for the rest of the row. */
struct pen begin_row(struct area area, int row, bool is_cursor);

/* Highlights the cursor's row once it is drawn. */
void end_cursor_row(struct area area, int row, bool focused);

/* Draws `width` columns, filled as far as `fraction` goes. */
void draw_bar(struct pen *pen, enum style style, double fraction, int width);

/* Draws `text`, marking where it contains `search`. */
void draw_searched(struct pen *pen, enum style style, const char *text, const char *search);

/* Draws as much of the end of `text` as fits in `width`. */
void draw_tail(struct pen *pen, enum style style, const char *text, int width);

struct name_look {
    enum style style;
    const char *search;
    int shift;   /* scrolled sideways, which shows the name whole */
    int reserve; /* columns to leave for what follows */
};

/* Draws a name. If it is too long it loses its arguments and what stands before its own name. */
void draw_name(struct pen *pen, const char *name, struct name_look look);

/* Draws a node's label likewise, but keeps what tells it from other rows. Its file has no directories. */
void draw_node(struct pen *pen, const struct result *result, uint32_t index, struct name_look look);

/* Adds a routine's name likewise, without its path and in at most `width` columns. */
void add_fitted_name(struct buffer *out, const struct result *result, uint32_t routine, int width);

/* The same for a node of a granularity that has names, with its line and its distinction. */
void add_fitted_label(struct buffer *out, const struct result *result, uint32_t node, int width);

/* Adds a short name for a sentence. */
void add_short_name(struct buffer *out, const char *name);

/* Adds a node's label likewise, such as "Line 81 of Push". */
void add_short_label(struct buffer *out, const struct result *result, uint32_t index);

/* Moves the next line of `*text`, broken at a space, to `line`; false at its end. */
bool wrap_next_line(const char **text, int width, struct buffer *line);

/* Returns the rows that `text` wraps to in `area`, counting no further than one too many. */
int paragraph_height(struct area area, const char *text);

/* Draws wrapped text at the top of `area`, and takes those rows from it. */
void draw_paragraph(struct area *area, enum style style, const char *text);

/* Draws a message in place of a pane's rows. */
void draw_notice(struct area area, const char *text);

/* Draws the notice that says why the result has no rows. */
void draw_emptiness(struct area area, const struct result *result);

#endif
