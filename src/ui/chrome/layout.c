#include "chrome.h"
#include "ui/widgets/widgets.h"

enum {
    SMALLEST_HEIGHT = 6,
    SMALLEST_WIDTH = 30,
    TWO_LINE_HEIGHT = 16, /* from which the explanation may wrap */
    TALLEST_MESSAGE = 6,
    TOGETHER_HEIGHT = 30,
    TOGETHER_WIDTH = 130,
    UPPER_PERCENT = 58,
    UPPER_PERCENT_OVER_FLAME = 27,
    UPPER_PERCENT_OVER_TIMELINE = 40,
    TOP_PERCENT = 46,
    WIDEST_TOP = 110,
};

static void place_pane(struct layout *layout, enum pane_id id, struct area area)
{
    layout->titles[id] = area_take_top(&area, 1);
    layout->bodies[id] = area;
}

/* A long message, such as a command line, gets more rows than an explanation. */
static int explanation_height(const struct ui *ui, int height, int width)
{
    if (height < TWO_LINE_HEIGHT)
        return 1;
    const struct area most = {.height = TALLEST_MESSAGE - 1, .width = width - 1};
    const int needed = paragraph_height(most, buffer_text(&ui->message));
    return needed > 2 ? needed : 2;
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
    layout.verdict = area_take_top(&screen, chrome_verdict_height(ui));
    layout.hints = area_take_bottom(&screen, 1);
    layout.explanation = area_take_bottom(&screen, explanation_height(ui, height, screen.width));
    if (layout.tabbed) {
        place_pane(&layout, ui->at.pane, screen);
        return layout;
    }
    const enum pane_id lower = ui->at.pane >= PANE_TREE ? ui->at.pane
                               : ui->keeps_timeline     ? PANE_TIMELINE
                                                        : PANE_TREE;
    const int upper_percent = lower == PANE_FLAME      ? UPPER_PERCENT_OVER_FLAME
                              : lower == PANE_TIMELINE ? UPPER_PERCENT_OVER_TIMELINE
                                                       : UPPER_PERCENT;
    struct area upper = area_take_top(&screen, screen.height * upper_percent / 100);
    const int top_width = screen.width * TOP_PERCENT / 100;
    place_pane(&layout, PANE_TOP, area_take_left(&upper, top_width < WIDEST_TOP ? top_width : WIDEST_TOP));
    layout.divider = area_take_left(&upper, 1);
    place_pane(&layout, PANE_SOURCE, upper);
    place_pane(&layout, lower, screen);
    return layout;
}
