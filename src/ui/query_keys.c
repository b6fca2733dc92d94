/* Changing the query, and taking changes back. */
#include <stdio.h>

#include "live.h"
#include "ptui/base/text.h"
#include "ptui/profile/merge.h"
#include "ui/widgets/widgets.h"

struct query_job {
    struct ui_job base;
    struct query query;
    bool undoable;
    struct result *result;
    struct notes notes;
    struct error error;
};

void ui_count_notes(struct ui *ui, const struct notes *notes)
{
    ui->warning_count = notes_count(notes, NOTE_WARNING);
    ui->note_count = ui->warning_count + notes_count(notes, NOTE_ADVICE);
}

static bool has_note(const struct result *result, const char *text)
{
    const struct summary *summary = result_summary(result);
    for (size_t i = 0; i < summary->notes.count; i++)
        if (text_equal(summary->notes.items[i].text, text))
            return true;
    return false;
}

void ui_adopt(struct ui *ui, struct result *result, const struct notes *notes)
{
    /* A note is about what was just asked, unless it was there before. */
    const struct summary *summary = result_summary(result);
    for (size_t i = 0; i < summary->notes.count; i++)
        if (!ui->result || !has_note(ui->result, summary->notes.items[i].text))
            ui_warn(ui, "%s", summary->notes.items[i].text);
    result_release(ui->result);
    ui->result = result;
    ui_count_notes(ui, notes);
    notes_pane_reload(ui);
    if (ui->selects_first)
        ui->at.selected = (struct place){0};
    ui->selects_first = false;
    ui_reselect(ui);
}

static void run_query(struct job *plain)
{
    struct query_job *job = (struct query_job *)plain;
    const struct ui *ui = job->base.ui;
    job->result =
        capture_compute(ui->workspace->capture, ui->live->view, &job->query, &plain->task, &job->error);
    if (job->result)
        job->notes = notes_gather(job->result, &plain->task);
}

static void apply_query(struct ui_job *base)
{
    struct query_job *job = (struct query_job *)base;
    if (!job->result) {
        ui_warn(base->ui, "%s", job->error.message);
        return;
    }
    if (job->undoable)
        vec_push(&base->ui->undo, ui_query(base->ui));
    base->ui->query_number++;
    ui_adopt(base->ui, job->result, &job->notes);
    job->result = NULL;
}

static void release_query(struct ui_job *base)
{
    struct query_job *job = (struct query_job *)base;
    notes_free(&job->notes);
    result_release(job->result);
}

static void submit(struct ui *ui, const struct query *query, bool undoable)
{
    struct query_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct ui_job){.job.run = run_query, .apply = apply_query, .release = release_query};
    job->query = *query;
    job->undoable = undoable;
    ui_submit(ui, &ui->query_job, &job->base);
}

void ui_cancel_query(struct ui *ui)
{
    const struct query_job *job = (const struct query_job *)ui->query_job;
    if (!job->undoable)
        ui->undo.count++; /* it was an undo, which gives its step back */
    ui->query_job->job.task.cancelled = true;
    ui->query_job = NULL;
    ui->selects_first = false;
    ui_say(ui, "Cancelled: the figures are as they were.");
}

struct query ui_query(const struct ui *ui)
{
    return result_summary(ui->result)->query;
}

void ui_set_query(struct ui *ui, const struct query *query)
{
    submit(ui, query, true);
}

void ui_add_pick(struct ui *ui, struct pick pick, const char *verb, const char *object)
{
    struct query query = ui_query(ui);
    struct buffer description = {0};
    buffer_format(&description, "%s%s", verb, object);
    pick.description = ui_keep(ui, description.bytes);
    pick.earlier = query.filters.picks;
    buffer_free(&description);
    for (const struct pick *other = pick.earlier; other; other = other->earlier) {
        if (other->description == pick.description && place_equal(&other->place, &pick.place)) {
            ui_say(ui, "That filter is in force already.");
            return;
        }
    }
    query.filters.picks = arena_copy(&ui->arena, &pick, sizeof pick);
    ui_set_query(ui, &query);
}

const char *ui_metric_name(struct ui *ui, uint32_t metric)
{
    char number[16];
    snprintf(number, sizeof number, "%u", metric);
    return ui_keep(ui, number);
}

/* Counts the stops of the key among the first `count` metrics. */
static uint32_t count_stops(const struct profile *profile, uint32_t count)
{
    uint32_t stops = 0;
    for (uint32_t metric = 0; metric < count; metric++)
        stops += !metric_is_minor(profile, metric);
    return stops;
}

static void next_metric(struct ui *ui, struct query query)
{
    const struct summary *summary = result_summary(ui->result);
    const struct profile *profile = summary->subject;
    const uint32_t count = (uint32_t)profile->metrics.count;
    uint32_t metric = summary->metric;
    do
        metric = (metric + 1) % count;
    while (metric != summary->metric &&
           (profile->metrics.items[metric].overflows || metric_is_minor(profile, metric) ||
            (summary->base && profile_matching_metric(profile, metric, summary->base) == NONE)));
    if (metric == summary->metric) {
        ui_say(ui, "This profile has no other metric.");
        return;
    }
    query.metric = ui_metric_name(ui, metric);
    ui_say(ui, "Metric %u of %u: %s. Press m for the next.", count_stops(profile, metric + 1),
           count_stops(profile, count), profile_metric_type(profile, metric));
    ui_set_query(ui, &query);
}

static void next_granularity(struct ui *ui, struct query query)
{
    static const enum granularity after[GRANULARITY_COUNT] = {
        [BY_FUNCTION] = BY_LINE,         [BY_LINE] = BY_FILE,
        [BY_FILE] = BY_PACKAGE,          [BY_PACKAGE] = BY_FILE_FUNCTION,
        [BY_FILE_FUNCTION] = BY_ADDRESS, [BY_ADDRESS] = BY_FUNCTION};
    query.granularity = after[query.granularity];
    ui_say(ui, "A row for each %s. Press o for each %s.", granularity_noun(query.granularity),
           granularity_noun(after[query.granularity]));
    ui_set_query(ui, &query);
}

static void next_detail(struct ui *ui, struct query query)
{
    static const char *const effects[DETAIL_COUNT] = {
        [DETAIL_SHORT] = "Short names: templates and overloads share a row. Press d to split them.",
        [DETAIL_TEMPLATES] = "A row for each use of a template. Press d to split overloads too.",
        [DETAIL_FULL] = "A row for each template and overload. Press d for short names."};
    if (!result_summary(ui->result)->has_name_detail) {
        ui_say(ui, "No function here has a longer name: d splits C++ and Rust templates and overloads.");
        return;
    }
    query.detail = query.detail >= DETAIL_FULL ? DETAIL_SHORT : query.detail + 1;
    ui_say(ui, "%s", effects[query.detail]);
    ui_set_query(ui, &query);
}

static void pick_selection(struct ui *ui, enum pick_kind kind)
{
    static const char *const verbs[] = {
        [PICK_FOCUS] = "focus ", [PICK_IGNORE] = "ignore ", [PICK_HIDE] = "hide "};
    static const char *const effects[][2] = {[PICK_FOCUS] = {"Only stacks through ", " are left"},
                                             [PICK_IGNORE] = {"Stacks through ", " are gone"},
                                             [PICK_HIDE] = {"The flat of ", " now counts as its callers'"}};
    if (!ui_has_selection(ui)) {
        ui_say(ui, "Select a row in top, source or the tree first, or a function in the flame graph.");
        return;
    }
    const struct node *node = result_node(ui->result, ui->selected_node);
    if (node->synthetic && (kind == PICK_HIDE || text_equal(node->label, "[hidden]"))) {
        ui_say(ui, "That row is made by ptui, and cannot be filtered on.");
        return;
    }
    struct pick pick = {.kind = kind, .place = ui_place(ui, ui->result, ui->selected_node)};
    if (ui_query(ui).granularity == BY_FUNCTION)
        pick.place.file = NULL;
    struct buffer name = {0};
    add_short_label(&name, ui->result, ui->selected_node);
    ui_say(ui, "%s%s%s. Press u to undo.", effects[kind][0], name.bytes, effects[kind][1]);
    ui_add_pick(ui, pick, verbs[kind], name.bytes);
    buffer_free(&name);
}

static void toggle_mine(struct ui *ui, struct query query)
{
    query.mine = !query.mine;
    ui_say(ui, query.mine
                   ? "The runtime and libraries are now charged to your code. Press M to see them again."
                   : "Every function has its own row again.");
    /* The row that was selected may be gone, and the first is what was asked for. */
    if (query.mine && ui->at.pane == PANE_TOP)
        ui->selects_first = true;
    ui_set_query(ui, &query);
}

static void toggle_reattach(struct ui *ui, struct query query)
{
    const struct summary *summary = result_summary(ui->result);
    query.reattach = !query.reattach;
    if (query.reattach && !summary->subject->truncation.samples &&
        !(summary->base && summary->base->truncation.samples)) {
        ui_say(ui, "No stack of this profile was cut.");
        return;
    }
    ui_say(ui, query.reattach ? "Cut stacks now hang below the callers that all whole stacks agree on, with "
                                "[truncated] between."
                              : "Cut stacks are as they were recorded.");
    ui_set_query(ui, &query);
}

static void undo(struct ui *ui)
{
    if (!ui->undo.count) {
        ui_say(ui, "Nothing to undo.");
        return;
    }
    ui->undo.count--;
    submit(ui, &ui->undo.items[ui->undo.count], false);
}

static void clear_filters(struct ui *ui, struct query query)
{
    struct buffer filters = {0};
    query_describe_filters(&filters, &query, " ");
    const bool has_filters = filters.length || query.filters.label_before || query.mine || query.reattach;
    buffer_free(&filters);
    if (!has_filters) {
        ui_say(ui, "There is no filter to clear.");
        return;
    }
    query.normalize &= !query.filters.label_before;
    query.filters = (struct filters){0};
    query.mine = query.reattach = false;
    ui_say(ui, "No filter is in force. Press u to bring them back.");
    ui_set_query(ui, &query);
}

bool ui_ask(struct ui *ui, enum action action)
{
    if (action == ACTION_METRIC)
        next_metric(ui, ui_query(ui));
    else if (action == ACTION_GRANULARITY)
        next_granularity(ui, ui_query(ui));
    else if (action == ACTION_DETAIL)
        next_detail(ui, ui_query(ui));
    else if (action == ACTION_FOCUS)
        pick_selection(ui, PICK_FOCUS);
    else if (action == ACTION_IGNORE)
        pick_selection(ui, PICK_IGNORE);
    else if (action == ACTION_HIDE)
        pick_selection(ui, PICK_HIDE);
    else if (action == ACTION_MINE)
        toggle_mine(ui, ui_query(ui));
    else if (action == ACTION_REATTACH)
        toggle_reattach(ui, ui_query(ui));
    else if (action == ACTION_COMMAND)
        ui_begin_command(ui);
    else if (action == ACTION_UNDO)
        undo(ui);
    else if (action == ACTION_CLEAR)
        clear_filters(ui, ui_query(ui));
    else
        return false;
    return true;
}
