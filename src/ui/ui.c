#include "live.h"
#include "ptui/base/text.h"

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

void ui_refresh(struct ui *ui)
{
    /* Top makes the first selection, so it is needed even while hidden. */
    const struct layout layout = layout_of(ui);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (id == PANE_TOP || id == ui->at.pane || layout.bodies[id].height)
            pane_of(id)->refresh(ui);
    live_refresh(ui);
}

/* Of two notes that are worth a message, the one that bears on the figures wins. */
static void announce_notes(struct ui *ui, const struct profile *profile)
{
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct raw_note *note = &profile->notes.items[i];
        if (text_equal(note->id, NOTE_ID_FAILED_SOURCES))
            ui_warn(ui, "%s", note->text);
        else if (text_equal(note->id, NOTE_ID_SAVED) && !ui->message_is_warning)
            ui_say(ui, "%s", note->text);
    }
}

struct ui *ui_create(struct workspace *workspace, const struct ui_options *options, struct error *error)
{
    struct ui *ui = memory_zeroed(1, sizeof *ui);
    *ui = (struct ui){.workspace = workspace, .options = *options, .selected_node = NONE, .search = ""};
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        pane_of(id)->create(ui);

    const struct profile *profile = workspace->subject;
    announce_notes(ui, profile);
    const uint32_t usual = profile_default_metric(profile), other = metric_first_with_values(profile);
    if (!options->query.metric && !profile->metrics.items[usual].total && other != NONE) {
        ui->options.query.metric = ui_metric_name(ui, other);
        ui_say(ui, "The default metric, %s, is empty, so this is %s. Press m for the others.",
               profile_metric_type(profile, usual), profile_metric_type(profile, other));
    }
    struct result *result = live_create(ui, error) ? capture_compute(workspace->capture, ui->live->view,
                                                                     &ui->options.query, NULL, error)
                                                   : NULL;
    if (!result) {
        ui_free(ui);
        return NULL;
    }
    struct notes notes = notes_gather(result, NULL);
    ui_adopt(ui, result, &notes);
    notes_free(&notes);
    ui_refresh(ui);
    return ui;
}

bool ui_update(struct ui *ui, int milliseconds)
{
    const bool collected = worker_collect(ui->workspace->worker, milliseconds);
    if (live_update(ui) || collected)
        ui_refresh(ui);
    ui_handle_waiting(ui);
    if (live_update(ui)) /* for what those keys asked */
        ui_refresh(ui);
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
    ui_refresh(ui);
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
    ui_refresh(ui);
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
    result_release(ui->result);
    intern_free(&ui->strings);
    free(ui);
}
