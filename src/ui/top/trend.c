#include "trend.h"

enum { NARROWEST_TOP = 60, WIDE_TOP = 100, SHORT_TREND = 8, TREND_GAP = 2 };

int trend_width_for(const struct ui *ui, int width)
{
    if (!ui->session->live.interval || width < NARROWEST_TOP)
        return 0;
    return TREND_GAP + (width < WIDE_TOP ? SHORT_TREND : TREND_POINTS);
}

void trend_draw_heading(struct pen *pen, const struct ui *ui, int width)
{
    if (width)
        pen_right(pen, STYLE_DIM, width, ui->session->live.trend.of_increases ? "increase" : "history");
}

void trend_draw_row(struct pen *pen, const struct ui *ui, const struct result *result, uint32_t node,
                    bool of_cum, int width)
{
    static const uint32_t blocks[] = U" ▁▂▃▄▅▆▇█", marks[] = U" _.,-=+*#";
    const struct trend *trend = &ui->session->live.trend;
    if (!width)
        return;
    const size_t room = (size_t)width - TREND_GAP,
                 known = ui->session->live.trend_result == result ? trend->points : 0;
    const size_t shown = known < room ? known : room;
    pen_repeat(pen, STYLE_PLAIN, ' ', width - (int)shown);
    const uint32_t *glyphs = pen->canvas->ascii ? marks : blocks;
    for (size_t i = known - shown; i < known; i++) {
        const struct trend_row *row = &trend->rows[node];
        pen_put(pen, STYLE_KEY, glyphs[of_cum ? row->cum[i] : row->flat[i]]);
    }
}
