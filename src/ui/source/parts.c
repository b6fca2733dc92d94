/* What the source pane draws for lines and for assembly alike. */
#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "ptui/source/syntax.h"
#include "ui/widgets/widgets.h"
#include "view.h"

enum { TAB_WIDTH = 4 };

struct code_look {
    const char *search;
    bool unindented, dim;
};

void source_draw_banner(struct area *area, enum style style, const char *text)
{
    struct area banner = *area;
    area_take_left(&banner, 1);
    banner.height = area->height / 4;
    const int room = banner.height;
    draw_paragraph(&banner, style, text);
    area_take_top(area, room - banner.height);
}

void source_draw_totals(struct area *area, const struct result *result, const char *name,
                        const struct figures *figures, const struct place *scope)
{
    const uint32_t node = scope->name ? result_find(result, scope) : NONE;
    const bool is_low =
        node != NONE && result_marks(result, node).cum_low && !result_summary(result)->comparing;
    struct pen pen = area_pen(area_take_top(area, 1), 0);
    pen_format(&pen, STYLE_STRONG, " %s", name);
    pen_format(&pen, STYLE_PLAIN, "  flat %s  cum %s%s", shown_figure(result, figures->flat).text,
               is_low ? "≥" : "", shown_figure(result, figures->cum).text);
    if (result_has_shares(result))
        pen_format(&pen, STYLE_PLAIN, " (%s)", shown_share(result, figures->cum).text);
    pen_write(&pen, STYLE_WARNING, presence_mark(result, figures));
}

struct pen source_draw_heading(struct area *area, const struct result *result)
{
    struct pen pen = begin_row(area_take_top(area, 1), 0, false);
    draw_figure_heading(&pen, result, "flat");
    skip_before_and_after(&pen, result, true);
    draw_figure_heading(&pen, result, "cum");
    return pen;
}

static void draw_value(struct pen *pen, const struct result *result, int64_t value, bool significant,
                       const struct figures *whole)
{
    if (value)
        draw_figure(pen, result, whole ? figure_style(result, value, significant, whole->cum) : STYLE_DIM,
                    value, significant);
    else
        pen_repeat(pen, STYLE_PLAIN, ' ', figure_width(result));
}

/* What the base had at this number may be another line's. */
static void draw_new_cum_alone(struct pen *pen, const struct result *result, int64_t cum)
{
    pen_repeat(pen, STYLE_PLAIN, ' ', figure_width(result));
    pen_right(pen, STYLE_DIM, amount_width(result), cum ? "?" : "");
    pen_right(pen, STYLE_PLAIN, amount_width(result), cum ? shown_amount(result, cum).text : "");
    pen_right(pen, STYLE_DIM, figure_width(result), cum ? "?" : "");
}

/* A comparison puts cum's before and after beside its change. */
void source_draw_figures(struct pen *pen, const struct result *result, const struct figures *figures,
                         const struct figures *whole)
{
    if (figures && figures->lines_moved) {
        draw_new_cum_alone(pen, result, figures->after.cum);
        return;
    }
    draw_value(pen, result, figures ? figures->flat : 0, figures && figures->flat_significant, whole);
    if (figures)
        draw_before_and_after(pen, result, figures->before.cum, figures->after.cum);
    else
        skip_before_and_after(pen, result, false);
    draw_value(pen, result, figures ? figures->cum : 0, figures && figures->cum_significant, whole);
}

static void draw_code(struct pen *pen, const struct source_file *file, int32_t number, struct code_look look)
{
    static const enum style styles[] = {
        [TOKEN_PLAIN] = STYLE_PLAIN,   [TOKEN_KEYWORD] = STYLE_KEYWORD, [TOKEN_TYPE] = STYLE_TYPE,
        [TOKEN_STRING] = STYLE_STRING, [TOKEN_NUMBER] = STYLE_NUMBER,   [TOKEN_COMMENT] = STYLE_COMMENT};
    const char *search = look.search, *line = source_line(file, number),
               *match = *search ? text_search(line, search) : NULL;
    const uint8_t *tokens = source_line_tokens(file, number);
    const int origin = pen->column - pen->hidden;
    for (const char *at = line + (look.unindented ? strspn(line, " \t") : 0); *at && pen_room(pen) > 0;) {
        const enum style style = match && at >= match && at < match + strlen(search) ? STYLE_MATCH
                                 : look.dim                                          ? STYLE_DIM
                                            : styles[tokens[at - line]];
        const uint32_t character = utf8_next(&at);
        if (character == '\t')
            pen_repeat(pen, style, ' ', TAB_WIDTH - (pen->column - pen->hidden - origin) % TAB_WIDTH);
        else
            pen_put(pen, style, character);
    }
}

void source_draw_code(struct pen *pen, const struct source_file *file, int32_t number, bool unindented,
                      const char *search)
{
    draw_code(pen, file, number, (struct code_look){search, unindented});
}

void source_draw_old_code(struct pen *pen, const struct source_file *file, int32_t number, const char *search)
{
    draw_code(pen, file, number, (struct code_look){search, .dim = true});
}
