/* The lines below the panes: the explanation or a message, and the hints. */
#include "chrome.h"
#include "ptui/analysis/query/time_range.h"
#include "ui/source/pane.h"
#include "ui/timeline/pane.h"
#include "ui/widgets/widgets.h"

void chrome_draw_explanation(const struct ui *ui, struct area area)
{
    struct buffer text = {0};
    if (ui->message.length)
        buffer_add(&text, ui->message.bytes);
    else
        ui->panes[ui->at.pane]->explain(ui, &text);
    area_take_left(&area, 1);
    const enum style message_style = ui->message_is_warning ? STYLE_WARNING : STYLE_STRONG;
    const enum style style = ui->message.length ? message_style : STYLE_PLAIN;
    const int height = paragraph_height(area, buffer_text(&text));
    if (height < area.height) {
        struct pen rule = area_pen(area_take_top(&area, area.height - (height ? height : 1)), 0);
        rule.column--;
        pen_repeat(&rule, STYLE_DIM, U'─', pen_room(&rule));
    }
    draw_paragraph(&area, style, buffer_text(&text));
    buffer_free(&text);
}

static bool is_closing_hint(enum action action)
{
    return action == ACTION_HELP || action == ACTION_QUIT;
}

static bool is_hint_of_use(const struct ui *ui, enum action action)
{
    const struct summary *summary = result_summary(ui->result);
    switch (action) {
    case ACTION_BACK:
        return ui->history.count > 0;
    case ACTION_UNDO:
        return ui->session->undo.count > 0;
    case ACTION_METRIC:
        return summary->subject->metrics.count > 1;
    case ACTION_ALL_METRICS:
        return summary->subject->metrics.count > 2;
    case ACTION_CALLER_GRAPH: /* perf's users look for it; for others it would crowd out more */
        return metric_event_noun(summary->subject, summary->metric) != NULL;
    case ACTION_REATTACH:
        return summary->cut != 0;
    case ACTION_SEARCH:
        return ui->panes[ui->at.pane]->search != NULL && ui->at.pane != PANE_TIMELINE;
    case ACTION_FOCUS:
        return ui->at.pane <= PANE_FLAME;
    case ACTION_SHOW_FLAME: /* where no tab shows it */
        return ui->at.pane != PANE_FLAME && !layout_of(ui).tabbed;
    case ACTION_SHOW_LABELS:
        return ui->at.pane != PANE_LABELS && !layout_of(ui).tabbed && summary->subject->labels.count;
    case ACTION_SHOW_TIMELINE: /* its tab is the first to lose its name */
        return ui->at.pane != PANE_TIMELINE && profile_has_times(summary->subject);
    default:
        if (ui->at.pane == PANE_TIMELINE)
            return timeline_pane_has_use_for(ui, action);
        return ui->at.pane != PANE_SOURCE || source_pane_has_use_for(ui, action);
    }
}

static const char *hint_of(const struct ui *ui, const struct binding *binding)
{
    const char *hint = ui->at.pane == PANE_SOURCE ? source_pane_hint(ui, binding->action) : NULL;
    return hint ? hint : binding->hint;
}

/* Returns the user's own key for what `usual` does, else `usual`, or 0 if that now does something else. */
static int key_to_press(const struct ui *ui, int usual)
{
    int key = usual;
    for (size_t i = 0; i < ui->keys.count; i++) {
        if (ui->keys.items[i].meant == usual)
            return ui->keys.items[i].pressed;
        key = ui->keys.items[i].pressed == usual ? 0 : key;
    }
    return key;
}

void chrome_draw_hint(const struct ui *ui, struct pen *pen, int usual, const char *hint)
{
    const int pressed = key_to_press(ui, usual);
    if (!pressed)
        return;
    struct buffer key = {0};
    key_describe(&key, pressed);
    if (pen_measure(pen, key.bytes) + (int)strlen(hint) + 3 <= pen_room(pen)) {
        pen_format(pen, STYLE_KEY, " %s", key.bytes);
        pen_format(pen, STYLE_DIM, " %s ", hint);
    }
    buffer_free(&key);
}

static void draw_hints_of(const struct ui *ui, struct pen *pen, enum pane_id pane, bool closing)
{
    for (size_t index = 0; binding_group_at(index); index++) {
        const struct binding_group *group = binding_group_at(index);
        for (size_t i = 0; i < group->count && group->pane == pane; i++) {
            const struct binding *binding = &group->bindings[i];
            if (binding->hint && is_closing_hint(binding->action) == closing &&
                is_hint_of_use(ui, binding->action))
                chrome_draw_hint(ui, pen, binding->keys[0], hint_of(ui, binding));
        }
    }
}

void chrome_draw_hints(const struct ui *ui, struct area line)
{
    const int closing_width = (int)strlen(" ? help  q quit ");
    struct pen pen = area_pen(line, 0);
    pen.end -= closing_width;
    draw_hints_of(ui, &pen, ui->at.pane, false);
    if (session_is_recorded(ui->session)) {
        chrome_draw_hint(ui, &pen, 'B', "base");
        chrome_draw_hint(ui, &pen, 'r', "rerun");
    }
    draw_hints_of(ui, &pen, PANE_COUNT, false);
    pen.end += closing_width;
    draw_hints_of(ui, &pen, PANE_COUNT, true);
}
