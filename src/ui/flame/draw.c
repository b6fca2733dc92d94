/* The flame pane's boxes and legend. With colour a box is a filled bar; without, it has brackets. */
#include "ptui/base/path.h"
#include "ptui/base/utf8.h"
#include "ptui/runtimes/names.h"
#include "ui/widgets/widgets.h"
#include "view.h"

_Static_assert(STYLE_FRAME_LAST + 1 - STYLE_FRAME == 2 * TONE_COUNT, "each tone has two shades");

enum {
    LEGEND_HEIGHT = 6, /* of the smallest pane that has one */
    NARROW_BOX = 12,   /* columns, below which the start of a name says more than its two ends */
};

static enum style tone_style(enum flame_tone tone, unsigned shade)
{
    return (enum style)(STYLE_FRAME + 2 * tone + shade % 2);
}

static uint32_t thin_glyph(const struct canvas *canvas)
{
    return canvas->ascii ? ':' : U'░';
}

/* Adds as much of the name as fits; for a narrow box, the function's own name, to be cut as it is drawn. */
static void add_name(struct buffer *out, const struct result *result, uint32_t index, int room)
{
    const enum granularity granularity = result_summary(result)->query.granularity;
    const struct node *node = result_node(result, index);
    if (node->synthetic || !granularity_has_names(granularity)) {
        buffer_add(out, utf8_width(node->label) > room ? path_base(node->label) : node->label);
        return;
    }
    if (room >= NARROW_BOX) {
        add_fitted_label(out, result, index, room);
        return;
    }
    const char *name = result_routine(result, node->routine)->short_name;
    name_add_fitted(out, name, NULL, (struct name_room){room, .without_path = true});
    if (strstr(buffer_text(out), "…")) {
        buffer_cut(out, 0);
        buffer_add(out, name_own(name));
    }
}

/* Without colour, what fills a box tells a change or a match. */
static uint32_t filler_of(const struct result *result, const struct flame_box *box, bool is_match)
{
    const enum flame_tone tone = flame_tone(result, box);
    if (is_match)
        return '*';
    if (tone > TONE_GROWN && tone != TONE_SHRUNK)
        return tone < TONE_SHRUNK ? '+' : '-';
    if (box->above_zoom)
        return ' ';
    return tone < TONE_LIBRARY ? '=' : '.';
}

static void describe_figure(struct buffer *out, const struct result *result, const struct flame_box *box)
{
    const struct summary *summary = result_summary(result);
    const struct figures *figures = &box->figures;
    if (summary->comparing && figures->cum)
        buffer_format(out, " %s%s%s", summary->judges_noise && !figures->cum_significant ? "~" : "",
                      shown_figure(result, figures->cum).text, presence_mark(result, figures));
    else if (!summary->comparing && (summary->query.mean || summary->has_negatives))
        buffer_format(out, " %s", shown_figure(result, figures->cum).text);
    else if (!summary->comparing)
        buffer_format(out, " %s", shown_share(result, figures->cum).text);
}

static void draw_label(struct pen *pen, enum style style, const struct result *result,
                       const struct flame_box *box)
{
    struct buffer name = {0}, figure = {0};
    if (box->span.run > 1)
        buffer_format(&name, "%s thin", unit_grouped(box->span.run).text);
    else
        add_name(&name, result, box->node, pen_room(pen));
    describe_figure(&figure, result, box);
    const int spare = pen_room(pen) - pen_measure(pen, buffer_text(&name));
    if (spare >= 0 || !box->span.run) {
        const int mark = spare < 0 && pen_room(pen) > 3;
        pen->end -= mark;
        pen_write(pen, style, buffer_text(&name));
        pen->end += mark;
        pen_repeat(pen, style, U'…', mark);
    }
    if (pen_measure(pen, buffer_text(&figure)) <= spare)
        pen_write(pen, style, buffer_text(&figure));
    if (spare >= 0)
        pen_put(pen, style, ' ');
    buffer_free(&figure);
    buffer_free(&name);
}

struct box_look {
    enum style style;
    bool is_cursor, is_match;
};

/* A run with no column of its own shares the last one of the box before it, and takes that one's colour. */
static void draw_run(struct pen pen, const struct result *result, const struct flame_box *box,
                     struct box_look look)
{
    const struct canvas *canvas = pen.canvas;
    if (!box->width) {
        const struct cell *shared = canvas_cell(canvas, pen.row, pen.column);
        if (shared->character == (canvas->ascii ? '>' : U'▶'))
            return;
        if (!look.is_cursor && !look.is_match)
            look.style = shared->style;
        if (!shared->character) /* the second half of a wide one */
            canvas_cell(canvas, pen.row, pen.column - 1)->character = ' ';
    }
    const uint32_t edge = look.is_match && !canvas->coloured ? '*' : thin_glyph(canvas);
    pen_put(&pen, look.style, look.is_cursor ? U'▶' : edge);
    if (pen_room(&pen) > 0)
        draw_label(&pen, look.style, result, box);
    pen_repeat(&pen, look.style, thin_glyph(canvas), pen_room(&pen));
}

static void draw_box(struct pen pen, const struct result *result, const struct flame_box *box,
                     struct box_look look)
{
    const struct canvas *canvas = pen.canvas;
    pen.column += box->width ? box->left : box->left - 1;
    pen.start = pen.column;
    pen.end = pen.column + (box->width ? box->width : 1);
    if (box->span.run) {
        draw_run(pen, result, box, look);
        return;
    }
    const bool closes = !canvas->coloured && box->width > 1;
    const uint32_t edge = closes ? '[' : canvas->coloured && !canvas->ascii ? U'▏' : '|';
    pen_put(&pen, look.style, look.is_cursor ? U'▶' : edge);
    pen.end -= closes;
    if (pen_room(&pen) > 1)
        draw_label(&pen, look.style, result, box);
    pen_repeat(&pen, look.style, canvas->coloured ? ' ' : filler_of(result, box, look.is_match),
               pen_room(&pen));
    pen.end += closes;
    pen_repeat(&pen, look.style, ']', closes);
}

static enum style style_of(const struct result *result, const struct flame_box *box, struct box_look look,
                           unsigned shade)
{
    const enum flame_tone tone = flame_tone(result, box);
    if (look.is_cursor)
        return STYLE_FRAME_CURSOR;
    if (look.is_match)
        return box->span.run ? STYLE_FRAME_HOLDS_MATCH : STYLE_FRAME_MATCH;
    if (box->above_zoom)
        return STYLE_FRAME_ABOVE;
    return box->span.run && tone == TONE_NEUTRAL ? STYLE_DIM : tone_style(tone, shade);
}

static void draw_half(const struct flame_state *state, unsigned index, struct area area)
{
    const struct flame_half *half = &state->halves[index];
    const struct result *result = state->shown.result;
    unsigned shade = 0;
    for (uint32_t i = index == CALLERS_HALF; i < half->boxes.count; i++) {
        const struct flame_box *box = &half->boxes.items[i];
        const size_t row = flame_row_of(state, index, box);
        shade = i && box[-1].depth == box->depth ? shade + 1 : box->depth;
        if (row < state->list.first || row - state->list.first >= (size_t)area.height)
            continue;
        struct box_look look = {STYLE_PLAIN, index == state->half && i == state->box,
                                flame_box_matches(half->flame, &half->matches, box)};
        look.style = style_of(result, box, look, shade);
        const int line = (int)(row - state->list.first);
        draw_box(area_pen(area, state->root_at_bottom ? area.height - 1 - line : line), result, box, look);
    }
}

static void draw_key(struct pen *pen, enum style style, uint32_t filler, const char *meaning)
{
    if (pen_room(pen) < pen_measure(pen, meaning) + 5)
        return;
    pen_put(pen, STYLE_PLAIN, ' ');
    pen_repeat(pen, style, pen->canvas->coloured && style != STYLE_DIM ? ' ' : filler, 2);
    pen_format(pen, STYLE_DIM, " %s ", meaning);
}

static void draw_keys(struct pen *pen, const struct flame_state *state)
{
    const struct summary *summary = result_summary(state->shown.result);
    const char *provisional = flame_width_meaning(state->shown.result);
    if (state->halves[MAIN_HALF].matches.any) {
        struct buffer text = {0};
        buffer_add(&text, "matches: ");
        flame_describe_matches(&text, state);
        draw_key(pen, STYLE_FRAME_MATCH, '*', text.bytes);
        buffer_free(&text);
    }
    if (provisional)
        pen_format(pen, STYLE_PLAIN, " %s ", provisional);
    if (summary->comparing) {
        draw_key(pen, tone_style(TONE_GROWN + 2, 0), '+', "grew");
        draw_key(pen, tone_style(TONE_SHRUNK + 2, 0), '-', "shrank");
        draw_key(pen, tone_style(pen->canvas->coloured ? TONE_GROWN : TONE_NEUTRAL, 0), '.',
                 summary->judges_noise ? "slight or noise" : "slight");
    } else {
        if (summary->has_negatives)
            draw_key(pen, tone_style(TONE_SHRUNK + 1, 0), '-', "negative");
        draw_key(pen, tone_style(TONE_OWN, 0), '=', "your code");
        draw_key(pen, tone_style(TONE_LIBRARY, 0), '.', pen->canvas->coloured ? "libraries" : "other code");
        if (pen->canvas->coloured)
            draw_key(pen, tone_style(TONE_RUNTIME, 0), '.', "runtime");
    }
    draw_key(pen, STYLE_DIM, thin_glyph(pen->canvas), "too thin");
}

static void draw_legend(const struct flame_state *state, struct area line)
{
    const struct list *list = &state->list;
    const size_t end = list->first + (size_t)list->height, after = list->count > end ? list->count - end : 0;
    const size_t above = state->root_at_bottom ? after : list->first;
    const size_t below = state->root_at_bottom ? list->first : after;
    struct buffer more = {0};
    if (above)
        buffer_format(&more, " ↑%zu", above);
    if (below)
        buffer_format(&more, " ↓%zu", below);
    buffer_add(&more, more.length ? " more " : "");
    struct pen pen = area_pen(line, 0);
    const int more_width = pen_measure(&pen, buffer_text(&more));
    pen.end -= more_width;
    draw_keys(&pen, state);
    pen_repeat(&pen, STYLE_PLAIN, ' ', pen_room(&pen));
    pen.end += more_width;
    pen_write(&pen, STYLE_KEY, buffer_text(&more));
    buffer_free(&more);
}

/* Scrolls just enough to show the cursor's row and, where there is room, two on either side. */
static void frame_rows(struct flame_state *state, size_t height)
{
    struct list *list = &state->list;
    const size_t margin = height > 6 ? 2 : 0;
    if (flame_is_sandwich(state) && !list->height)
        list->first = list->cursor > height / 2 ? list->cursor - height / 2 : 0;
    list->height = (int)height;
    if (list->cursor + margin >= list->first + height)
        list->first = list->cursor + margin + 1 - height;
    if (list->cursor < list->first + margin)
        list->first = list->cursor > margin ? list->cursor - margin : 0;
    if (list->first + height > list->count)
        list->first = list->count > height ? list->count - height : 0;
}

void flame_draw(struct ui *ui, struct area area)
{
    struct flame_state *state = ui->flame;
    if (!state->is_placed)
        return;
    flame_fit(state, area.width);
    if (!flame_cursor_box(state)) {
        draw_emptiness(area, state->shown.result);
        return;
    }
    /* Saved text is as high as the graph, and no higher. */
    if (area.height > ui->height && (size_t)area.height > state->list.count + 1)
        area.height = (int)state->list.count + 1;
    const struct area legend =
        area_take_bottom(&area, area.height >= LEGEND_HEIGHT || area.width > ui->width);
    frame_rows(state, (size_t)area.height);
    for (unsigned half = 0; half < HALVES; half++)
        draw_half(state, half, area);
    if (legend.height)
        draw_legend(state, legend);
}
