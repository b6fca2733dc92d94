#include "ptui/ui/ui.h"

#include "events.h"
#include "ptui/base/text.h"
#include "ui/chrome/chrome.h"
#include "ui/commands/commands.h"
#include "ui/flame/pane.h"
#include "ui/labels/pane.h"
#include "ui/notes/pane.h"
#include "ui/source/pane.h"
#include "ui/state/prompt.h"
#include "ui/timeline/pane.h"
#include "ui/top/pane.h"
#include "ui/tree/pane.h"
#include "ui/verdict/verdict.h"

static const struct pane *const panes[PANE_COUNT] = {
    [PANE_TOP] = &top_pane,          [PANE_SOURCE] = &source_pane, [PANE_TREE] = &tree_pane,
    [PANE_FLAME] = &flame_pane,      [PANE_LABELS] = &labels_pane, [PANE_NOTES] = &notes_pane,
    [PANE_TIMELINE] = &timeline_pane};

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

struct ui *ui_create(struct session *session, const struct ui_options *options, struct error *error)
{
    struct ui *ui = memory_zeroed(1, sizeof *ui);
    *ui = (struct ui){.session = session,
                      .panes = panes,
                      .keys = options->keys,
                      .first_sort = options->sort,
                      .keeps_sort = options->chose_sort,
                      .starts_unfolded = options->unfold,
                      .selected_node = NONE,
                      .follows_verdict = true,
                      .verdict = verdict_state_create(),
                      .search = ""};
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        ui->panes[id]->create(ui);

    struct query query = options->query;
    const struct profile *profile = session->capture->subject;
    announce_notes(ui, profile);
    const uint32_t usual = profile_default_metric(profile), other = metric_first_with_values(profile);
    if (!query.metric && !profile->metrics.items[usual].total && other != NONE) {
        query.metric = session_metric_name(session, other);
        ui_say(ui, "The default metric, %s, is empty, so this is %s. Press m for the others.",
               profile_metric_type(profile, usual), profile_metric_type(profile, other));
    }
    uint32_t metric = 0;
    struct error ignored;
    if (!query.filters.tagignore && metric_resolve(profile, query.metric, &metric, &ignored) &&
        metric_has_waits(profile, metric)) {
        const char *effect = ui_choose_metric(ui, &query, metric);
        if (*effect && !ui->message.length)
            ui_say(ui, "%s", effect + 1);
    }
    session->listener = (struct session_listener){ui_notify, ui};
    if (!session_start(session, &query, error)) {
        ui_free(ui);
        return NULL;
    }
    ui_refresh(ui);
    return ui;
}

void ui_handle(struct ui *ui, struct event event)
{
    events_add(ui, event);
}

bool ui_update(struct ui *ui, int milliseconds)
{
    const bool collected = session_collect(ui->session, milliseconds);
    if (session_advance(ui->session) || collected)
        ui_refresh(ui);
    events_handle_waiting(ui);
    if (session_advance(ui->session)) /* for what those keys asked */
        ui_refresh(ui);
    if (session_is_working(ui->session))
        return true;
    session_prepare_index(ui->session);
    return false;
}

void ui_tick(struct ui *ui, int64_t now)
{
    session_tick(ui->session, now);
}

int ui_next_tick(const struct ui *ui)
{
    return session_next_tick(ui->session);
}

bool ui_is_reading(const struct ui *ui)
{
    return session_is_reading(ui->session);
}

int ui_reading_descriptor(const struct ui *ui)
{
    return session_reading_descriptor(ui->session);
}

int ui_descriptor(const struct ui *ui)
{
    return worker_descriptor(ui->session->worker);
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
    chrome_draw_verdict(ui, layout.verdict);
    chrome_draw_titles(ui, &layout);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (layout.bodies[id].height)
            ui->panes[id]->draw(ui, layout.bodies[id]);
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

void ui_record(struct ui *ui)
{
    struct error error;
    if (!session_record_again(ui->session, &error))
        ui_warn(ui, "Recording failed, so this is the earlier profile. %s", error.message);
}

void ui_free(struct ui *ui)
{
    if (!ui)
        return;
    session_detach(ui->session);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        ui->panes[id]->destroy(ui);
    verdict_state_free(ui->verdict);
    vec_free(&ui->waiting);
    buffer_free(&ui->message);
    prompt_free(&ui->prompt);
    vec_free(&ui->history);
    result_release(ui->result);
    free(ui);
}
