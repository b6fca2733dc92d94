#include "chrome.h"

enum {
    SMALLEST_HEIGHT = 6,
    SMALLEST_WIDTH = 30,
    TWO_LINE_HEIGHT = 16, /* from which the explanation may wrap */
    TOGETHER_HEIGHT = 30,
    TOGETHER_WIDTH = 130,
    UPPER_PERCENT = 58,
    UPPER_PERCENT_OVER_FLAME = 27,
    TOP_PERCENT = 46,
    WIDEST_TOP = 110,
};

static void place_pane(struct layout *layout, enum pane_id id, struct area area)
{
    layout->titles[id] = area_take_top(&area, 1);
    layout->bodies[id] = area;
}

struct layout layout_of(const struct ui *ui)
{
    return layout_plan(ui, (struct area){.height = ui->height, .width = ui->width});
}

struct layout layout_plan(const struct ui *ui, struct area screen)
{
    struct layout layout = {.too_small = screen.height < SMALLEST_HEIGHT || screen.width < SMALLEST_WIDTH};
    if (layout.too_small)
        return layout;
    const int height = screen.height;
    layout.tabbed =
        ui->zoomed || ui->at.pane == PANE_NOTES || height < TOGETHER_HEIGHT || screen.width < TOGETHER_WIDTH;
    layout.header = area_take_top(&screen, 1);
    layout.status = area_take_top(&screen, live_status_height(ui, screen));
    layout.filters = area_take_top(&screen, chrome_has_filters(ui));
    layout.hints = area_take_bottom(&screen, 1);
    layout.explanation = area_take_bottom(&screen, height < TWO_LINE_HEIGHT ? 1 : 2);
    if (layout.tabbed) {
        place_pane(&layout, ui->at.pane, screen);
        return layout;
    }
    const int upper_percent = ui->at.pane == PANE_FLAME ? UPPER_PERCENT_OVER_FLAME : UPPER_PERCENT;
    struct area upper = area_take_top(&screen, screen.height * upper_percent / 100);
    const int top_width = screen.width * TOP_PERCENT / 100;
    place_pane(&layout, PANE_TOP, area_take_left(&upper, top_width < WIDEST_TOP ? top_width : WIDEST_TOP));
    layout.divider = area_take_left(&upper, 1);
    place_pane(&layout, PANE_SOURCE, upper);
    place_pane(&layout, ui->at.pane > PANE_TREE ? ui->at.pane : PANE_TREE, screen);
    return layout;
}
