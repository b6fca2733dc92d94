#include "widgets.h"

#include <math.h>

#include "ptui/base/text.h"
#include "ptui/base/utf8.h"

struct numeral shown_amount(const struct result *result, int64_t value)
{
    return result_for_people(result, value);
}

static bool is_comparison(const struct result *result)
{
    return result_summary(result)->comparing;
}

struct numeral shown_figure(const struct result *result, int64_t value)
{
    return numeral_signed(shown_amount(result, value), is_comparison(result) ? value : 0);
}

struct numeral shown_share(const struct result *result, int64_t value)
{
    if (!result_has_shares(result))
        return (struct numeral){""};
    return numeral_signed(percent_for_people(result_share(result, value)), is_comparison(result) ? value : 0);
}

int amount_width(const struct result *result)
{
    static const int widths[] = {
        [UNIT_COUNT] = 8, [UNIT_TIME] = 7, [UNIT_MEMORY] = 9, [UNIT_GCU] = 12, [UNIT_OTHER] = 8};
    const struct summary *summary = result_summary(result);
    const int64_t largest = summary->after > summary->before ? summary->after : summary->before;
    const int usual =
        widths[summary->unit.family] + is_comparison(result) + (summary->ops ? (int)strlen(" /op") : 0);
    const int fixed =
        summary->query.unit ? (int)strlen(shown_amount(result, largest).text) + (int)strlen(" .00") : 0;
    return (fixed > usual ? fixed : usual) + summary->has_negatives;
}

int figure_width(const struct result *result)
{
    const struct summary *summary = result_summary(result);
    const int heading = value_heading(result) ? (int)strlen(value_heading(result)) + 2 : 0;
    const int values =
        amount_width(result) + (summary->comparing ? summary->judges_noise : summary->cut != 0);
    return heading > values ? heading : values;
}

int share_width(const struct result *result)
{
    return (int)strlen("  99.9%") + (result_summary(result)->has_negatives || is_comparison(result));
}

static bool is_noise(const struct result *result, int64_t value, bool significant)
{
    return value && !significant && result_summary(result)->judges_noise;
}

enum style figure_style(const struct result *result, int64_t value, bool significant, int64_t whole)
{
    if (!is_comparison(result) || !value)
        return heat_style(value, whole);
    return is_noise(result, value, significant) ? STYLE_DIM : value > 0 ? STYLE_GROWN : STYLE_SHRUNK;
}

void draw_figure(struct pen *pen, const struct result *result, enum style style, int64_t value,
                 bool significant)
{
    struct buffer text = {0};
    buffer_format(&text, "%s%s", is_noise(result, value, significant) ? "~" : "",
                  shown_figure(result, value).text);
    pen_right(pen, style, figure_width(result), text.bytes);
    buffer_free(&text);
}

void draw_estimate(struct pen *pen, const struct result *result, enum style style, int64_t value)
{
    struct buffer text = {0};
    buffer_format(&text, "≈%s", shown_figure(result, value).text);
    pen_right(pen, style, figure_width(result), text.bytes);
    buffer_free(&text);
}

void draw_cum(struct pen *pen, const struct result *result, enum style style, uint32_t node,
              const struct figures *figures)
{
    if (!result_marks(result, node).cum_low || is_comparison(result) || result_summary(result)->query.mean) {
        draw_figure(pen, result, style, figures->cum, figures->cum_significant);
        return;
    }
    struct buffer text = {0};
    buffer_format(&text, "≥%s", shown_figure(result, figures->cum).text);
    pen_right(pen, style, figure_width(result), text.bytes);
    buffer_free(&text);
}

const char *value_heading(const struct result *result)
{
    static const char *const headings[MEANS_OTHER + 1] = {[MEANS_IN_USE] = "in use",
                                                          [MEANS_ALLOCATED] = "alloc'd",
                                                          [MEANS_OFF_CPU] = "waited",
                                                          [MEANS_MUTEX] = "held up",
                                                          [MEANS_BLOCK] = "waited"};
    return is_comparison(result) ? NULL : headings[result_summary(result)->meaning];
}

void draw_before_and_after(struct pen *pen, const struct result *result, int64_t before, int64_t after)
{
    if (is_comparison(result)) {
        pen_right(pen, before ? STYLE_PLAIN : STYLE_DIM, amount_width(result),
                  shown_amount(result, before).text);
        pen_right(pen, after ? STYLE_PLAIN : STYLE_DIM, amount_width(result),
                  shown_amount(result, after).text);
    }
}

void skip_before_and_after(struct pen *pen, const struct result *result, bool with_headings)
{
    if (is_comparison(result)) {
        pen_right(pen, STYLE_DIM, amount_width(result), with_headings ? "old cum" : "");
        pen_right(pen, STYLE_DIM, amount_width(result), with_headings ? "new cum" : "");
    }
}

void draw_figure_heading(struct pen *pen, const struct result *result, const char *measure)
{
    pen_repeat(pen, STYLE_DIM, ' ', figure_width(result) - (int)strlen(measure) - is_comparison(result));
    pen_format(pen, STYLE_DIM, "%s%s", is_comparison(result) ? "Δ" : "", measure);
}

const char *presence_mark(const struct result *result, const struct figures *figures)
{
    if (!is_comparison(result) || !figures->before.cum == !figures->after.cum)
        return "";
    return figures->after.cum ? " new" : " gone";
}

enum style heat_style(int64_t value, int64_t whole)
{
    const double share = fabs(share_of(value, whole));
    return !value          ? STYLE_DIM
           : share >= 0.2  ? STYLE_HOTTEST
           : share >= 0.05 ? STYLE_HOT
           : share >= 0.01 ? STYLE_WARM
                           : STYLE_PLAIN;
}

struct pen begin_row(struct area area, int row, bool is_cursor)
{
    struct pen pen = area_pen(area, row);
    pen_put(&pen, STYLE_KEY, is_cursor ? U'▶' : ' ');
    return pen;
}

void end_cursor_row(struct area area, int row, bool focused)
{
    area_highlight_row(area, row, focused ? HIGHLIGHT_FOCUSED : HIGHLIGHT_FOLLOWING);
}

void draw_bar(struct pen *pen, enum style style, double fraction, int width)
{
    int eighths = (int)lround(fmin(fabs(fraction), 1) * width * 8);
    for (int i = 0; i < width; i++, eighths -= 8)
        pen_put(pen, style, eighths <= 0 ? ' ' : U'█' + (uint32_t)(eighths < 8 ? 8 - eighths : 0));
}

void draw_searched(struct pen *pen, enum style style, const char *text, const char *search)
{
    const char *match = *search ? text_search(text, search) : NULL;
    const char *match_end = match ? match + strlen(search) : NULL;
    while (*text && pen_room(pen) > 0) {
        const bool in_match = match && text >= match && text < match_end;
        pen_put(pen, in_match ? STYLE_MATCH : style, utf8_next(&text));
    }
}
