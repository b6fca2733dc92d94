#include "events.h"

#include "ptui/analysis/query/time_range.h"
#include "ptui/base/utf8.h"
#include "ui/chrome/chrome.h"
#include "ui/commands/commands.h"
#include "ui/source/pane.h"
#include "ui/state/navigation.h"
#include "ui/state/prompt.h"
#include "ui/timeline/pane.h"
#include "ui/verdict/verdict.h"

enum { SLOW_MILLISECONDS = 100, WHEEL_ROWS = 3, MOST_WAITING = 1024 };

void ui_refresh(struct ui *ui)
{
    if (ui->at.pane > PANE_SOURCE && ui->at.pane != PANE_NOTES)
        ui->keeps_timeline = ui->at.pane == PANE_TIMELINE;
    ui->keeps_timeline &= profile_has_times(result_summary(ui->result)->subject);
    /* Top makes the first selection, so it is needed even while hidden. */
    const struct layout layout = layout_of(ui);
    ui->panes[PANE_TOP]->refresh(ui);
    verdict_lead_cursor(ui, layout.bodies[PANE_TOP].height);
    for (enum pane_id id = PANE_TOP + 1; id < PANE_COUNT; id++)
        if (id == ui->at.pane || layout.bodies[id].height)
            ui->panes[id]->refresh(ui);
    session_refresh_trend(ui->session);
    verdict_refresh(ui);
}

static void cycle_panes(struct ui *ui, bool forwards)
{
    /* The panes that follow the selection; the others have their own keys. */
    enum { CYCLE = PANE_FLAME + 1 };
    const unsigned pane = ui->at.pane;
    ui->at.pane = pane >= CYCLE ? PANE_TOP : (enum pane_id)((pane + (forwards ? 1 : CYCLE - 1)) % CYCLE);
}

static void copy_name(struct ui *ui)
{
    if (!ui_has_selection(ui)) {
        ui_say(ui, "Select a function first: y copies its name.");
        return;
    }
    /* Without controls, as it may be pasted into a shell. */
    struct buffer name = {0}, text = {0};
    if (!source_pane_instruction(ui, &text))
        buffer_add(&text, result_node(ui->result, ui->selected_node)->pprof_label);
    for (const char *at = buffer_text(&text); *at;)
        utf8_add(&name, utf8_visible(utf8_next(&at)));
    ui->request = (struct request){.kind = REQUEST_COPY, .text = ui_keep(ui, buffer_text(&name))};
    ui_say(ui, "Sent to the terminal's clipboard: %s", buffer_text(&name));
    buffer_free(&text);
    buffer_free(&name);
}

static void go_back(struct ui *ui)
{
    if (!timeline_pane_unmark(ui))
        ui_go_back(ui);
}

static bool act_on_screen(struct ui *ui, enum action action)
{
    if (action >= ACTION_SHOW_TOP && action <= ACTION_SHOW_TIMELINE)
        ui->at.pane = (enum pane_id)(action - ACTION_SHOW_TOP);
    else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        cycle_panes(ui, action == ACTION_NEXT_PANE);
    else if (action == ACTION_ZOOM)
        ui->zoomed = !ui->zoomed;
    else if (action == ACTION_START)
        verdict_go(ui);
    else if (action == ACTION_VERDICT)
        ui->hides_verdict = !ui->hides_verdict;
    else if (action == ACTION_HELP)
        ui->helping = true;
    else if (action == ACTION_QUIT || action == ACTION_REPAINT)
        ui->request.kind = action == ACTION_QUIT ? REQUEST_QUIT : REQUEST_REPAINT;
    else if (action == ACTION_SAVE)
        ui_begin_saving(ui);
    else if (action == ACTION_COPY)
        copy_name(ui);
    else if (action == ACTION_COPY_COMMAND)
        ui_copy_command(ui);
    else if (action == ACTION_OTHER_PROFILE)
        ui_begin_switching(ui);
    else if (action == ACTION_BACK && session_is_switching(ui->session))
        ui_cancel_switching(ui);
    else if (action == ACTION_BACK)
        go_back(ui);
    else if (action == ACTION_SEARCH)
        ui_begin_search(ui);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        ui_repeat_search(ui, action == ACTION_NEXT_MATCH ? SEARCH_NEXT : SEARCH_PREVIOUS);
    else
        return false;
    return true;
}

static void act(struct ui *ui, enum action action)
{
    if (ui->helping)
        help_act(ui, action);
    else if (action != ACTION_NONE && !act_on_screen(ui, action) && !query_act(ui, action) &&
             !live_act(ui, action))
        ui->panes[ui->at.pane]->act(ui, action);
}

static void handle_mouse(struct ui *ui, struct event event)
{
    const struct layout layout = layout_of(ui);
    if (event.key == MOUSE_CLICK && !ui->helping && area_contains(layout.verdict, event.row, event.column)) {
        verdict_go(ui);
        return;
    }
    for (enum pane_id id = 0; id < PANE_COUNT && !ui->helping; id++) {
        const struct area body = layout.bodies[id];
        if (event.key == MOUSE_CLICK && area_contains(layout.titles[id], event.row, event.column)) {
            const enum pane_id tab = layout.tabbed ? chrome_tab_at(ui, event.column) : id;
            ui->at.pane = tab == PANE_COUNT ? id : tab;
        } else if (area_contains(body, event.row, event.column)) {
            ui->at.pane = id;
            if (event.key == MOUSE_CLICK && !ui->pane_jobs[id])
                ui->panes[id]->click(ui, event.row - body.top, event.column - body.left);
        }
    }
    if (event.key != MOUSE_CLICK && !ui->helping && timeline_pane_point(ui, event.key, event.column))
        return;
    for (int i = 0; i < WHEEL_ROWS && event.key != MOUSE_CLICK; i++)
        act(ui, event.key == MOUSE_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
}

static enum action action_of(const struct ui *ui, int key)
{
    if (ui->helping && key == ' ')
        return ACTION_PAGE_DOWN; /* as in a pager */
    for (size_t i = 0; i < ui->keys.count; i++)
        if (ui->keys.items[i].pressed == key)
            return action_for_key(ui->at.pane, ui->keys.items[i].meant);
    return action_for_key(ui->at.pane, key);
}

static void handle_now(struct ui *ui, struct event event)
{
    const bool is_mouse = event.key >= MOUSE_CLICK;
    const enum action action = action_of(ui, event.key);
    /* Only the timeline has a use for these, and elsewhere they must not clear what the click said. */
    if (event.key == MOUSE_DRAG || event.key == MOUSE_RELEASE) {
        if (!ui->prompt.kind && !ui->helping && timeline_pane_point(ui, event.key, event.column))
            ui_refresh(ui);
        return;
    }
    buffer_cut(&ui->message, 0);
    /* Any other key may have been meant for the row that the user saw. */
    ui->follows_verdict &= ui->helping || action == ACTION_HELP || action == ACTION_REPAINT;
    /* A screen that is too small says that q quits, and shows neither the prompt nor the help. */
    if (layout_of(ui).too_small && action == ACTION_QUIT)
        ui->request.kind = REQUEST_QUIT;
    else if (ui->prompt.kind && !is_mouse)
        prompt_handle(ui, event.key);
    else if (!ui->prompt.kind && is_mouse)
        handle_mouse(ui, event);
    else if (!is_mouse)
        act(ui, action);
    ui->follows_verdict |= ui->selects_first; /* the user has given up the selection */
    ui_refresh(ui);
}

/* A key typed ahead must act on the rows that the keys before it produce. */
static bool must_wait(const struct ui *ui, struct event event)
{
    if (ui->request.kind != REQUEST_NONE || ui->save_job)
        return true;
    /* In live mode a new capture can come while a search is typed, and the old rows do not fit it. */
    if (ui->prompt.kind)
        return ui->pane_jobs[PANE_TOP] != NULL;
    if (action_of(ui, event.key) == ACTION_QUIT)
        return false;
    if (action_of(ui, event.key) == ACTION_START && !ui->helping && !verdict_shown(ui))
        return true;
    return ui->session->query_job || ui->session->live.wanted_view != ui->session->live.view ||
           ui->session->live.wanted_base != ui->session->live.base || ui->pane_jobs[PANE_TOP] ||
           ui->pane_jobs[ui->at.pane];
}

void events_handle_waiting(struct ui *ui)
{
    size_t handled = 0;
    while (handled < ui->waiting.count && !must_wait(ui, ui->waiting.items[handled]))
        handle_now(ui, ui->waiting.items[handled++]);
    if (handled) {
        ui->waiting.count -= handled;
        memmove(ui->waiting.items, ui->waiting.items + handled,
                ui->waiting.count * sizeof *ui->waiting.items);
    }
}

static bool is_slow(const struct ui *ui, const struct session_job *job)
{
    return job && ui->session->now - job->submitted >= SLOW_MILLISECONDS;
}

/* A key that comes after the user has seen slow work is meant for the screen as it stands. */
static bool overtakes(struct ui *ui, struct event event)
{
    const enum action action = action_of(ui, event.key);
    if (ui->waiting.count || ui->prompt.kind || ui->save_job || ui->request.kind != REQUEST_NONE)
        return false;
    if (is_slow(ui, ui->session->query_job) && !ui->helping &&
        (action == ACTION_BACK || action == ACTION_UNDO)) {
        session_cancel_query(ui->session);
        ui->selects_first = ui->follows_verdict = false;
        ui_say(ui, "Cancelled: the figures are as they were.");
        return true;
    }
    const struct session_job *pane_job = ui->pane_jobs[ui->at.pane];
    const bool moves = action >= ACTION_UP && action <= ACTION_SCROLL_RIGHT;
    const bool looks_away = action >= ACTION_SHOW_TOP && action <= ACTION_HELP;
    const bool may_move = moves && is_slow(ui, ui->session->query_job) && !pane_job;
    const bool may_look_away = looks_away && (is_slow(ui, ui->session->query_job) || is_slow(ui, pane_job));
    if (ui->pane_jobs[PANE_TOP] || (!may_move && !may_look_away))
        return false;
    handle_now(ui, event);
    return true;
}

void events_add(struct ui *ui, struct event event)
{
    if (overtakes(ui, event))
        return;
    if (ui->waiting.count < MOST_WAITING)
        vec_push(&ui->waiting, event);
    events_handle_waiting(ui);
}
