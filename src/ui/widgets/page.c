#include "page.h"

enum { WIDEST_PROSE = 110 };

struct page page_create(int width)
{
    return (struct page){.width = width < WIDEST_PROSE ? width : WIDEST_PROSE, .item = NONE};
}

void page_heading(struct page *page, const char *text)
{
    if (page->lines.count)
        vec_push(&page->lines, (struct page_line){"", "", STYLE_PLAIN, STYLE_PLAIN, 0, NONE});
    vec_push(&page->lines,
             (struct page_line){"", arena_text(&page->arena, text), STYLE_PLAIN, STYLE_TITLE, 0, page->item});
}

void page_entry(struct page *page, enum style lead_style, const char *lead, int indent, const char *text)
{
    struct buffer line = {0};
    for (lead = arena_text(&page->arena, lead); wrap_next_line(&text, page->width - indent - 2, &line);
         lead = "")
        vec_push(&page->lines, (struct page_line){lead, arena_text(&page->arena, line.bytes), lead_style,
                                                  STYLE_PLAIN, indent, page->item});
    buffer_free(&line);
}

void page_paragraph(struct page *page, const char *text)
{
    page_entry(page, STYLE_PLAIN, "", 2, text);
}

void page_draw(const struct page *page, struct area area, size_t first)
{
    area_take_left(&area, 1);
    for (int row = 0; row < area.height && first + (size_t)row < page->lines.count; row++) {
        const struct page_line *line = &page->lines.items[first + (size_t)row];
        struct pen pen = area_pen(area, row);
        if (*line->lead)
            pen_format(&pen, line->lead_style, "  %s ", line->lead);
        pen_repeat(&pen, STYLE_PLAIN, ' ', area.left + line->indent - pen.column);
        pen_write(&pen, line->style, line->text);
    }
}

void page_free(struct page *page)
{
    vec_free(&page->lines);
    arena_free(&page->arena);
}
