/* What live mode adds to the screen. */
#include "chrome.h"
#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "ui/widgets/widgets.h"

enum { ROOMY_HEIGHT = 16, MOST_FAILURE_ROWS = 3 };

static struct numeral span_of(int64_t milliseconds)
{
    const long long seconds = milliseconds / 1000;
    struct numeral age;
    if (seconds < 60)
        snprintf(age.text, sizeof age.text, "%llds", seconds);
    else if (seconds < 3600)
        snprintf(age.text, sizeof age.text, "%lldm%02llds", seconds / 60, seconds % 60);
    else
        snprintf(age.text, sizeof age.text, "%lldh%02lldm", seconds / 3600, seconds / 60 % 60);
    return age;
}

static struct numeral age_of(const struct ui *ui, int64_t timestamp)
{
    return span_of(ui->session->now - timestamp);
}

static void describe_switch(struct buffer *out, const struct ui *ui)
{
    const struct switching *switching = &ui->session->switching;
    const int64_t remaining = session_switch_remaining(ui->session);
    if (remaining)
        buffer_format(out, " recording %s… %s left ", switching->title, span_of(remaining + 999).text);
    else
        buffer_format(out, " fetching %s… %s ", switching->title, age_of(ui, switching->started_at).text);
}

static void describe_base(struct buffer *out, const struct ui *ui)
{
    const struct live *live = &ui->session->live;
    if (live->base == ui->session->capture->subject)
        buffer_add(out, live->interval ? "This capture is the base" : " is the base ");
    else
        buffer_format(out, live->interval ? "Latest capture against the base, %s older" : " (%s apart) ",
                      span_of(live->shown_at - live->base_shown_at).text);
}

void live_describe_state(struct buffer *out, const struct ui *ui)
{
    const struct live *live = &ui->session->live;
    if (session_is_switching(ui->session))
        describe_switch(out, ui);
    else if (live->interval)
        buffer_format(out, " %s%s · %s old ", live->failure.length ? "! " : "",
                      live->paused ? "paused" : "live", age_of(ui, live->shown_at).text);
    else if (live->is_reloading)
        buffer_format(out, " reloading… %s ", age_of(ui, live->started_at).text);
    else if (live->base)
        describe_base(out, ui);
}

static void describe_sum(struct buffer *out, enum accrual accrual, struct accumulator_state accumulator)
{
    if (accrual == ACCRUAL_CUMULATIVE)
        buffer_format(out, "Sum: what was added since the first capture%s",
                      accumulator.captures == 1 ? ", so nothing yet" : "");
    else if (accrual == ACCRUAL_LEVEL)
        buffer_add(out, "No sum: this is a level, so the latest capture is shown");
    else if (accumulator.overlaps)
        buffer_add(out, "No sum: the captures overlap in time, so the latest is shown");
    else
        buffer_format(out, "Sum of %s capture%s%s", unit_grouped((int64_t)accumulator.captures).text,
                      text_plural(accumulator.captures),
                      accrual == ACCRUAL_UNKNOWN ? ": right only if each covers its own time" : "");
}

static void describe_view(struct buffer *out, const struct ui *ui)
{
    static const char *const latest[] = {[ACCRUAL_INTERVAL] = "Latest capture alone",
                                         [ACCRUAL_UNKNOWN] = "Latest capture alone",
                                         [ACCRUAL_CUMULATIVE] =
                                             "Latest capture: totals since the program started",
                                         [ACCRUAL_LEVEL] = "Latest capture: the level at that moment"};
    const struct live *live = &ui->session->live;
    const struct capture *capture = ui->session->capture;
    const enum accrual accrual = metric_accrual(capture->subject, result_summary(ui->result)->metric);
    if (live->view == VIEW_LATEST && live->base)
        describe_base(out, ui);
    else if (live->view == VIEW_LATEST)
        buffer_add(out, latest[accrual]);
    else if (live->view == VIEW_SUM)
        describe_sum(out, accrual, capture->accumulator);
    else if (capture->accumulator.captures == 1)
        buffer_add(out, "Change since the first capture, which is the only one so far");
    else
        buffer_format(out, "Change %s the first capture%s",
                      accrual == ACCRUAL_INTERVAL ? "of the latest from" : "since",
                      capture->accumulator.restarts ? " after the restart" : "");
    if (capture->accumulator.restarts)
        buffer_format(out, " · restarted %s ago", age_of(ui, live->restarted_at).text);
    if (live->is_unsettled && !live->paused)
        buffer_add(out, " · file changing");
}

int live_status_height(const struct ui *ui, struct area screen)
{
    const struct live *live = &ui->session->live;
    if (!live->failure.length || screen.height < ROOMY_HEIGHT)
        return live->interval > 0;
    /* With room for a longer age and for wrapping, so that the panes do not move as the clock runs. */
    const int columns = utf8_width(live->failure.bytes) + (int)strlen("Kept the profile of 00m00s ago. ");
    const int rows = 1 + columns / (screen.width - 10);
    return 1 + (rows < MOST_FAILURE_ROWS ? rows : MOST_FAILURE_ROWS);
}

void live_draw_status(const struct ui *ui, struct area area)
{
    static const char *const next[VIEW_COUNT] = {"sum", "change", "latest"};
    const struct live *live = &ui->session->live;
    struct buffer text = {0};
    area_take_left(&area, 1);
    if (area.height > (live->failure.length > 0)) {
        struct pen pen = area_pen(area_take_top(&area, 1), 0);
        describe_view(&text, ui);
        pen_write(&pen, STYLE_STRONG, text.bytes);
        buffer_cut(&text, 0);
        buffer_format(&text, "  V %s  p %s ", next[live->view], live->paused ? "resume" : "pause");
        if (pen_measure(&pen, text.bytes) <= pen_room(&pen))
            pen_right(&pen, STYLE_DIM, pen_room(&pen), text.bytes);
    }
    if (area.height && live->failure.length) {
        buffer_cut(&text, 0);
        buffer_format(&text, "Kept the profile of %s ago. %s", age_of(ui, live->shown_at).text,
                      live->failure.bytes);
        draw_paragraph(&area, STYLE_WARNING, text.bytes);
    }
    buffer_free(&text);
}
