/* Text that is wrapped to a width. */
#include "explain.h"
#include "ptui/base/utf8.h"
#include "widgets.h"

bool wrap_next_line(const char **text, int width, struct buffer *line)
{
    const char *start = *text, *end = start, *last_space = NULL;
    for (int used = 0; *end && *end != '\n';) {
        const char *next = end;
        used += utf8_columns(utf8_next(&next));
        last_space = *end == ' ' ? end : last_space;
        if (used > width && end > start) {
            end = last_space && last_space > start ? last_space : end;
            break;
        }
        end = next;
    }
    buffer_cut(line, 0);
    buffer_add_bytes(line, start, (size_t)(end - start));
    *text = end + (*end == '\n' ? 1 : strspn(end, " "));
    return *start;
}

int paragraph_height(struct area area, const char *text)
{
    struct buffer line = {0};
    int height = 0;
    while (height <= area.height && wrap_next_line(&text, area.width - 1, &line))
        height++;
    buffer_free(&line);
    return height;
}

void draw_paragraph(struct area *area, enum style style, const char *text)
{
    struct buffer line = {0};
    while (area->height && wrap_next_line(&text, area->width - 1, &line)) {
        struct pen pen = area_pen(area_take_top(area, 1), 0);
        pen_write(&pen, style, line.bytes);
        if (!area->height && *text)
            pen_put(&pen, style, U'…');
    }
    buffer_free(&line);
}

void draw_notice(struct area area, const char *text)
{
    area_take_top(&area, area.height > 2);
    area_take_left(&area, 2);
    draw_paragraph(&area, STYLE_PLAIN, text);
}

void draw_emptiness(struct area area, const struct result *result)
{
    struct buffer text = {0};
    explain_emptiness(&text, result);
    draw_notice(area, buffer_text(&text));
    buffer_free(&text);
}
