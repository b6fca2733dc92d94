/* A page of prose, wrapped to a width: the help and the notes. */
#ifndef PTUI_SRC_UI_WIDGETS_PAGE_H
#define PTUI_SRC_UI_WIDGETS_PAGE_H

#include "ptui/base/arena.h"
#include "widgets.h"

struct page_line {
    const char *lead, *text;
    enum style lead_style, style;
    int indent;
    uint32_t item; /* that the line belongs to, or NONE */
};

struct page {
    int width;
    uint32_t item; /* given to the lines being added */
    VEC(struct page_line) lines;
    struct arena arena;
};

/* Returns an empty page, no wider than is easy to read. */
struct page page_create(int width);

/* Adds a heading, after a blank line. */
void page_heading(struct page *page, const char *text);

/* Adds `text` at `indent`, with `lead` in the margin of its first line. */
void page_entry(struct page *page, enum style lead_style, const char *lead, int indent, const char *text);

/* Adds `text`, slightly indented. */
void page_paragraph(struct page *page, const char *text);

/* Draws the page from line `first`. */
void page_draw(const struct page *page, struct area area, size_t first);

/* Frees the lines and their text. */
void page_free(struct page *page);

#endif
