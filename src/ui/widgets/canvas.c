#include "ptui/ui/widgets/canvas.h"

#include <stdlib.h>

#include "ptui/base/utf8.h"

static int clamp(int value, int low, int high)
{
    return value > high ? high : value < low ? low : value;
}

struct area canvas_reset(struct canvas *canvas, int height, int width)
{
    canvas->height = height > 0 ? height : 0;
    canvas->width = width > 0 ? width : 0;
    const size_t count = (size_t)canvas->height * (size_t)canvas->width;
    canvas->cells = memory_resize(canvas->cells, count, sizeof *canvas->cells);
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){.character = ' '};
    canvas->caret_row = -1;
    return (struct area){canvas, 0, 0, canvas->height, canvas->width};
}

void canvas_row_text(const struct canvas *canvas, int row, struct buffer *out)
{
    size_t length = out->length;
    for (int column = 0; column < canvas->width; column++) {
        const struct cell *cell = canvas_cell(canvas, row, column);
        if (cell->character)
            utf8_add(out, cell->character);
        for (size_t i = 0; i < COUNT_OF(cell->marks) && cell->marks[i]; i++)
            utf8_add(out, cell->marks[i]);
        length = cell->character == ' ' ? length : out->length;
    }
    buffer_cut(out, length);
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
    canvas->cells = NULL;
}

struct area area_take_top(struct area *area, int count)
{
    struct area taken = *area;
    taken.height = clamp(count, 0, area->height);
    area->top += taken.height;
    area->height -= taken.height;
    return taken;
}

struct area area_take_bottom(struct area *area, int count)
{
    struct area taken = *area;
    taken.height = clamp(count, 0, area->height);
    area->height -= taken.height;
    taken.top += area->height;
    return taken;
}

struct area area_take_left(struct area *area, int count)
{
    struct area taken = *area;
    taken.width = clamp(count, 0, area->width);
    area->left += taken.width;
    area->width -= taken.width;
    return taken;
}

bool area_contains(struct area area, int row, int column)
{
    return row >= area.top && row < area.top + area.height && column >= area.left &&
           column < area.left + area.width;
}

struct pen area_pen(struct area area, int row)
{
    const bool inside = row >= 0 && row < area.height;
    return (struct pen){
        area.canvas, area.top + row, area.left, area.left, area.left + (inside ? area.width : 0), 0};
}

void area_highlight_row(struct area area, int row, enum highlight highlight)
{
    for (struct pen pen = area_pen(area, row); pen.column < pen.end; pen.column++)
        canvas_cell(area.canvas, pen.row, pen.column)->highlight = (uint8_t)highlight;
}

static uint32_t ascii_stand_in(uint32_t character)
{
    static const struct {
        const char *glyphs;
        char stand_in;
    } table[] = {{"┌", ','},  {"─·", '-'}, {"│", '|'}, {"┬┴▸", '+'}, {"└", '`'},    {"▶→≥", '>'},
                 {"▾↓", 'v'}, {"▴↑", '^'}, {"↻", '@'}, {"…±≈", '~'}, {"█▉▊▋", '#'}, {"▌▍▎", ':'},
                 {"▏", '.'},  {"←", '<'},  {"µ", 'u'}, {"Δ", 'd'},   {"×", 'x'},    {"▼", 'V'},
                 {"═", '*'},  {"━■", '='}, {"┅", '~'}};
    if (character < 0x7f)
        return character;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        for (const char *glyph = table[i].glyphs; *glyph;)
            if (utf8_next(&glyph) == character)
                return (uint32_t)table[i].stand_in;
    return '?';
}

static uint32_t shown_as(const struct canvas *canvas, uint32_t character)
{
    return canvas->ascii ? ascii_stand_in(utf8_visible(character)) : utf8_visible(character);
}

int pen_measure(const struct pen *pen, const char *text)
{
    if (!pen->canvas->ascii)
        return utf8_width(text);
    int width = 0;
    for (; *text && width < INT32_MAX / 2; width++)
        utf8_next(&text);
    return width;
}

static void combine(const struct pen *pen, uint32_t mark)
{
    if (pen->column == pen->start || pen->column >= pen->end)
        return;
    struct cell *base = canvas_cell(pen->canvas, pen->row, pen->column - 1);
    if (!base->character)
        base--; /* to the first half of a wide character */
    if (!base->marks[0])
        base->marks[0] = mark;
    else if (!base->marks[1])
        base->marks[1] = mark;
}

void pen_put(struct pen *pen, enum style style, uint32_t character)
{
    character = shown_as(pen->canvas, character);
    int columns = utf8_columns(character);
    if (!columns) {
        combine(pen, character);
        return;
    }
    const int skipped = columns < pen->hidden ? columns : pen->hidden;
    pen->hidden -= skipped;
    columns -= skipped;
    if (skipped || columns > pen_room(pen))
        character = ' '; /* half of a wide character cannot be drawn */
    for (; columns > 0 && pen->column < pen->end; columns--, character = 0)
        *canvas_cell(pen->canvas, pen->row, pen->column++) =
            (struct cell){.character = character, .style = (uint8_t)style};
}

void pen_write(struct pen *pen, enum style style, const char *text)
{
    while (*text && pen_room(pen) > 0)
        pen_put(pen, style, utf8_next(&text));
}

void pen_format(struct pen *pen, enum style style, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    pen_write(pen, style, buffer_text(&text));
    buffer_free(&text);
}

void pen_repeat(struct pen *pen, enum style style, uint32_t character, int count)
{
    for (; count > 0 && pen_room(pen) > 0; count--)
        pen_put(pen, style, character);
}

void pen_right(struct pen *pen, enum style style, int width, const char *text)
{
    pen_repeat(pen, STYLE_PLAIN, ' ', width - pen_measure(pen, text));
    pen_write(pen, style, text);
}
