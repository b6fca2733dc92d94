#include <string.h>

#include "live.h"
#include "ptui/base/utf8.h"

enum { SLOW_MILLISECONDS = 100, WHEEL_ROWS = 3, MOST_WAITING = 1024 };

const struct pane *pane_of(enum pane_id id)
{
    static const struct pane *const panes[PANE_COUNT] = {
        [PANE_TOP] = &top_pane,     [PANE_SOURCE] = &source_pane, [PANE_TREE] = &tree_pane,
        [PANE_FLAME] = &flame_pane, [PANE_LABELS] = &labels_pane, [PANE_NOTES] = &notes_pane};
    return panes[id];
}

const char *ui_keep(struct ui *ui, const char *text)
{
    return intern_keep(&ui->strings, text);
}

PRINTF_LIKE(3, 0)
static void set_message(struct ui *ui, bool is_warning, const char *format, va_list arguments)
{
    buffer_cut(&ui->message, 0);
    buffer_vformat(&ui->message, format, arguments);
    ui->message_is_warning = is_warning;
}

void ui_say(struct ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(ui, false, format, arguments);
    va_end(arguments);
}

void ui_warn(struct ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(ui, true, format, arguments);
    va_end(arguments);
}

static void finish_job(struct job *plain)
{
    struct ui_job *job = (struct ui_job *)plain;
    if (*job->slot == job) {
        *job->slot = NULL;
        if (!task_cancelled(&plain->task))
            job->apply(job);
    }
    job->release(job);
    free(job);
}

void ui_submit(struct ui *ui, struct ui_job **slot, struct ui_job *job)
{
    if (*slot)
        (*slot)->job.task.cancelled = true;
    *slot = job;
    job->ui = ui;
    job->slot = slot;
    job->submitted = ui->live->now;
    job->job.finish = finish_job;
    worker_submit(ui->workspace->worker, &job->job);
}

static struct layout current_layout(const struct ui *ui)
{
    return layout_plan(ui, (struct area){.height = ui->height, .width = ui->width});
}

static void refresh(struct ui *ui)
{
    /* Top makes the first selection, so it is needed even while hidden. */
    const struct layout layout = current_layout(ui);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (id == PANE_TOP || id == ui->at.pane || layout.bodies[id].height)
            pane_of(id)->refresh(ui);
    live_refresh(ui);
}

struct ui *ui_create(struct workspace *workspace, const struct ui_options *options, struct error *error)
{
    struct ui *ui = memory_zeroed(1, sizeof *ui);
    *ui = (struct ui){.workspace = workspace, .options = *options, .selected_node = NONE, .search = ""};
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        pane_of(id)->create(ui);

    const struct profile *profile = workspace->subject;
    for (size_t i = 0; i < profile->slips.count; i++)
        if (strcmp(profile->slips.items[i].id, SLIP_SAVED) == 0)
            ui_say(ui, "%s", profile->slips.items[i].text);
    const uint32_t usual = profile_default_metric(profile), other = metric_first_with_values(profile);
    if (!options->query.metric && !profile->metrics.items[usual].total && other != NONE) {
        ui->options.query.metric = ui_metric_name(ui, other);
        ui_say(ui, "The default metric, %s, is empty, so this is %s. Press m for the others.",
               profile_metric_type(profile, usual), profile_metric_type(profile, other));
    }
    struct analysis *analysis = live_create(ui, error) ? capture_analyse(workspace->capture, ui->live->view,
                                                                         &ui->options.query, NULL, error)
                                                       : NULL;
    if (!analysis) {
        ui_free(ui);
        return NULL;
    }
    struct notes notes = notes_gather(analysis, NULL);
    ui_adopt(ui, analysis, &notes);
    notes_free(&notes);
    refresh(ui);
    return ui;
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
    if (ui->selected_node == NONE || (ui->at.pane == PANE_FLAME && !flame_pane_has_selection(ui)))
        return;
    /* Without controls, as it may be pasted into a shell. */
    struct buffer name = {0}, text = {0};
    if (!source_pane_instruction(ui, &text))
        buffer_add(&text, analysis_node(ui->analysis, ui->selected_node)->label);
    for (const char *at = buffer_text(&text); *at;)
        utf8_add(&name, utf8_visible(utf8_next(&at)));
    ui->request = (struct request){.kind = REQUEST_COPY, .text = ui_keep(ui, buffer_text(&name))};
    ui_say(ui, "Sent to the terminal's clipboard: %s", buffer_text(&name));
    buffer_free(&text);
    buffer_free(&name);
}

static bool act_on_screen(struct ui *ui, enum action action)
{
    if (action >= ACTION_SHOW_TOP && action <= ACTION_SHOW_NOTES)
        ui->at.pane = (enum pane_id)(action - ACTION_SHOW_TOP);
    else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        cycle_panes(ui, action == ACTION_NEXT_PANE);
    else if (action == ACTION_ZOOM)
        ui->zoomed = !ui->zoomed;
    else if (action == ACTION_HELP)
        ui->helping = true;
    else if (action == ACTION_QUIT || action == ACTION_REPAINT)
        ui->request.kind = action == ACTION_QUIT ? REQUEST_QUIT : REQUEST_REPAINT;
    else if (action == ACTION_SAVE)
        ui_begin_saving(ui);
    else if (action == ACTION_COPY)
        copy_name(ui);
    else if (action == ACTION_BACK)
        ui_go_back(ui);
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
    else if (action != ACTION_NONE && !act_on_screen(ui, action) && !ui_ask(ui, action) &&
             !live_act(ui, action))
        pane_of(ui->at.pane)->act(ui, action);
}

static void handle_mouse(struct ui *ui, struct event event)
{
    const struct layout layout = current_layout(ui);
    for (enum pane_id id = 0; id < PANE_COUNT && !ui->helping; id++) {
        const struct area body = layout.bodies[id];
        if (event.key == MOUSE_CLICK && area_contains(layout.titles[id], event.row, event.column)) {
            const enum pane_id tab = layout.tabbed ? chrome_tab_at(ui, event.column) : id;
            ui->at.pane = tab == PANE_COUNT ? id : tab;
        } else if (area_contains(body, event.row, event.column)) {
            ui->at.pane = id;
            if (event.key == MOUSE_CLICK && !ui->pane_jobs[id])
                pane_of(id)->click(ui, event.row - body.top, event.column - body.left);
        }
    }
    for (int i = 0; i < WHEEL_ROWS && event.key != MOUSE_CLICK; i++)
        act(ui, event.key == MOUSE_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
}

static enum action action_of(const struct ui *ui, int key)
{
    for (size_t i = 0; i < ui->options.keys.count; i++)
        if (ui->options.keys.items[i].pressed == key)
            return action_for_key(ui->at.pane, ui->options.keys.items[i].meant);
    return action_for_key(ui->at.pane, key);
}

static void handle_now(struct ui *ui, struct event event)
{
    const bool is_mouse = event.key >= MOUSE_CLICK;
    buffer_cut(&ui->message, 0);
    if (ui->prompt.kind && !is_mouse)
        prompt_handle(ui, event.key);
    else if (!ui->prompt.kind && is_mouse)
        handle_mouse(ui, event);
    else if (!is_mouse)
        act(ui, action_of(ui, event.key));
    refresh(ui);
}

/* A key typed ahead must act on the rows that the keys before it produce. */
static bool must_wait(const struct ui *ui, struct event event)
{
    if (ui->request.kind != REQUEST_NONE || ui->save_job)
        return true;
    if (ui->prompt.kind || action_of(ui, event.key) == ACTION_QUIT)
        return false;
    return ui->query_job || ui->live->wanted_view != ui->live->view || ui->pane_jobs[PANE_TOP] ||
           ui->pane_jobs[ui->at.pane];
}

static void handle_waiting(struct ui *ui)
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

static bool is_slow(const struct ui *ui, const struct ui_job *job)
{
    return job && ui->live->now - job->submitted >= SLOW_MILLISECONDS;
}

/* A key that comes after the user has seen slow work is meant for the screen as it stands. */
static bool overtakes(struct ui *ui, struct event event)
{
    const enum action action = action_of(ui, event.key);
    if (ui->waiting.count || ui->prompt.kind || ui->save_job || ui->request.kind != REQUEST_NONE)
        return false;
    if (is_slow(ui, ui->query_job) && !ui->helping && (action == ACTION_BACK || action == ACTION_UNDO)) {
        ui_cancel_query(ui);
        return true;
    }
    const struct ui_job *pane_job = ui->pane_jobs[ui->at.pane];
    const bool moves = action >= ACTION_UP && action <= ACTION_SCROLL_RIGHT;
    const bool looks_away = action >= ACTION_SHOW_TOP && action <= ACTION_HELP;
    const bool is_due = ui->pane_jobs[PANE_TOP] ? false
                        : moves                 ? is_slow(ui, ui->query_job) && !pane_job
                                : looks_away && (is_slow(ui, ui->query_job) || is_slow(ui, pane_job));
    if (is_due)
        handle_now(ui, event);
    return is_due;
}

void ui_handle(struct ui *ui, struct event event)
{
    if (overtakes(ui, event))
        return;
    if (ui->waiting.count < MOST_WAITING)
        vec_push(&ui->waiting, event);
    handle_waiting(ui);
}

bool ui_update(struct ui *ui, int milliseconds)
{
    const bool collected = worker_collect(ui->workspace->worker, milliseconds);
    if (live_update(ui) || collected)
        refresh(ui);
    handle_waiting(ui);
    if (live_update(ui)) /* for what those keys asked */
        refresh(ui);
    return !worker_idle(ui->workspace->worker);
}

int ui_descriptor(const struct ui *ui)
{
    return worker_descriptor(ui->workspace->worker);
}

void ui_resize(struct ui *ui, int height, int width)
{
    ui->height = height;
    ui->width = width;
    refresh(ui);
}

void ui_draw(struct ui *ui, struct canvas *canvas)
{
    struct area screen = canvas_reset(canvas, ui->height, ui->width);
    const struct layout layout = layout_plan(ui, screen);
    if (layout.too_small) {
        struct pen first = area_pen(screen, 0), second = area_pen(screen, 1);
        pen_write(&first, STYLE_WARNING, "Too small");
        pen_write(&second, STYLE_PLAIN, "q quits");
        return;
    }
    chrome_draw_header(ui, layout.header);
    if (ui->helping) {
        area_take_top(&screen, layout.header.height);
        help_draw(ui, screen);
        return;
    }
    live_draw_status(ui, layout.status);
    chrome_draw_filters(ui, layout.filters);
    chrome_draw_titles(ui, &layout);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (layout.bodies[id].height)
            pane_of(id)->draw(ui, layout.bodies[id]);
    chrome_draw_explanation(ui, layout.explanation);
    if (ui->prompt.kind)
        prompt_draw(&ui->prompt, layout.hints);
    else
        chrome_draw_hints(ui, layout.hints);
}

struct request ui_take_request(struct ui *ui)
{
    const struct request request = ui->request;
    ui->request = (struct request){0};
    return request;
}

void ui_edited(struct ui *ui, const char *failure)
{
    if (failure)
        ui_warn(ui, "%s", failure);
    source_pane_reload(ui);
    refresh(ui);
}

void ui_free(struct ui *ui)
{
    if (!ui)
        return;
    worker_cancel_all(ui->workspace->worker);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        pane_of(id)->destroy(ui);
    live_free(ui);
    vec_free(&ui->waiting);
    buffer_free(&ui->message);
    prompt_free(&ui->prompt);
    vec_free(&ui->history);
    vec_free(&ui->undo);
    arena_free(&ui->arena);
    analysis_release(ui->analysis);
    intern_free(&ui->strings);
    free(ui);
}
