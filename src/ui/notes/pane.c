#include "pane.h"

#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"
#include "ui/state/navigation.h"
#include "ui/timeline/pane.h"
#include "ui/widgets/page.h"

enum { SUMMARY_INDENT = 14, NOTES_PER_PAGE = 3 };

struct notes_state {
    struct notes notes; /* with the summary, which the ui's own lack */
    const struct result *asked;
    struct list list; /* of the notes */
    size_t first_line;
    index_vec shown; /* the note on each row, as last drawn */
};

struct notes_job {
    struct session_job base;
    struct result *result;
    struct notes notes;
};

static void create(struct ui *ui)
{
    ui->notes_view = memory_zeroed(1, sizeof *ui->notes_view);
}

static void destroy(struct ui *ui)
{
    notes_free(&ui->notes_view->notes);
    vec_free(&ui->notes_view->shown);
    free(ui->notes_view);
}

static struct list *list_of(struct ui *ui)
{
    return &ui->notes_view->list;
}

static void run_job(struct job *plain)
{
    struct notes_job *job = (struct notes_job *)plain;
    job->notes = notes_gather_all(job->result, job->base.session->finder, &plain->task);
}

static void apply_job(struct session_job *base)
{
    struct notes_state *state = ui_of(base)->notes_view;
    SWAP(struct notes, state->notes, ((struct notes_job *)base)->notes);
    state->list.count = state->notes.list.count;
    state->list.cursor = state->list.cursor < state->list.count ? state->list.cursor : 0;
    if (state->asked == ui_of(base)->result)
        ui_count_notes(ui_of(base), &state->notes);
}

static void release_job(struct session_job *base)
{
    struct notes_job *job = (struct notes_job *)base;
    notes_free(&job->notes);
    result_release(job->result);
}

void notes_pane_reload(struct ui *ui)
{
    ui->notes_view->asked = NULL;
}

static void refresh(struct ui *ui)
{
    if (ui->notes_view->asked == ui->result)
        return;
    struct notes_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    ui->notes_view->asked = job->result = result_retain(ui->result);
    session_submit(ui->session, &ui->pane_jobs[PANE_NOTES], &job->base);
}

static const struct note *cursor_note(const struct ui *ui)
{
    const struct notes_state *state = ui->notes_view;
    return state->list.cursor < state->list.count ? &state->notes.list.items[state->list.cursor] : NULL;
}

static void title(const struct ui *ui, struct buffer *out)
{
    const size_t warnings = notes_count(&ui->notes_view->notes, NOTE_WARNING);
    if (warnings)
        buffer_format(out, "%zu warning%s", warnings, text_plural(warnings));
    else if (!ui->pane_jobs[PANE_NOTES])
        buffer_add(out, "no warnings");
}

static struct page lay_out(const struct notes *notes, int width)
{
    struct page page = page_create(width);
    struct buffer heading = {0};
    for (page.item = 0; page.item < notes->list.count; page.item++) {
        const struct note *note = &notes->list.items[page.item];
        if (note->level == NOTE_SUMMARY) {
            page_entry(&page, STYLE_KEY, note->title, SUMMARY_INDENT, note->text);
            continue;
        }
        buffer_cut(&heading, 0);
        buffer_format(&heading, "%s %s", note->level == NOTE_WARNING ? "!" : " ", note->title);
        page_heading(&page, heading.bytes);
        vec_last(&page.lines).style = note->level == NOTE_WARNING ? STYLE_WARNING : STYLE_TITLE;
        page_paragraph(&page, note->text);
    }
    buffer_free(&heading);
    return page;
}

/* Scrolls to show as much of the cursor's note as fits, and returns its first line. */
static size_t frame(struct notes_state *state, const struct page *page, size_t height)
{
    size_t first = 0;
    while (first < page->lines.count && page->lines.items[first].item != state->list.cursor)
        first++;
    size_t end = first;
    while (end < page->lines.count && page->lines.items[end].item == state->list.cursor)
        end++;
    if (end > state->first_line + height)
        state->first_line = end - height;
    if (page->lines.count <= height)
        state->first_line = 0;
    else if (first < state->first_line)
        state->first_line = first;
    state->list.height = NOTES_PER_PAGE;
    return first;
}

static void draw(struct ui *ui, struct area area)
{
    struct notes_state *state = ui->notes_view;
    struct page page = lay_out(&state->notes, area.width);
    const size_t height = (size_t)area.height, cursor_line = frame(state, &page, height);
    page_draw(&page, area, state->first_line);
    state->shown.count = 0;
    for (size_t line = state->first_line; line < page.lines.count && line < state->first_line + height;
         line++)
        vec_push(&state->shown, page.lines.items[line].item);
    if (state->list.count) {
        begin_row(area, (int)(cursor_line - state->first_line), true);
        end_cursor_row(area, (int)(cursor_line - state->first_line), true);
    }
    if (state->first_line + height < page.lines.count) {
        struct pen pen = area_pen(area, area.height - 1);
        pen_write(&pen, STYLE_KEY, "↓");
    }
    page_free(&page);
}

static void explain(const struct ui *ui, struct buffer *out)
{
    static const char *const views[] = {[EVIDENCE_TOP] = "the row of ",
                                        [EVIDENCE_SOURCE] = "the source of ",
                                        [EVIDENCE_CALLEES] = "what is below ",
                                        [EVIDENCE_CALLERS] = "the callers of "};
    const struct note *note = cursor_note(ui);
    if (!note || note->evidence.view == EVIDENCE_NONE) {
        buffer_add(out, note ? "↑ and ↓ choose a note, and Enter shows what it is about." : "");
        return;
    }
    if (note->evidence.view >= EVIDENCE_TIME) {
        buffer_add(out, note->evidence.view == EVIDENCE_METRIC ? "Enter shows where the program waited."
                        : note->evidence.view == EVIDENCE_WITHOUT_IDLE
                            ? "Enter leaves the idle threads out."
                            : "Enter keeps only that time, and shows it on the timeline.");
        return;
    }
    const struct place *place = &note->evidence.place;
    buffer_format(out, "Enter shows %s", views[note->evidence.view]);
    add_short_name(out, place->name ? place->name : place->file ? place->file : place->package);
    buffer_add(out, note->evidence.needs_mine && !ui->session->query.mine
                        ? ", with other code charged to yours (M)."
                        : ".");
}

static void show_evidence(struct ui *ui, const struct evidence *evidence)
{
    struct query query = ui->session->query;
    ui_remember(ui);
    ui_select_line(ui, evidence->place);
    ui->at.callers = evidence->view == EVIDENCE_CALLERS;
    ui->at.pane = evidence->view == EVIDENCE_TOP      ? PANE_TOP
                  : evidence->view == EVIDENCE_SOURCE ? PANE_SOURCE
                                                      : PANE_TREE;
    if ((evidence->needs_mine && !query.mine) || evidence->metric) {
        query.mine |= evidence->needs_mine;
        query.metric = evidence->metric ? evidence->metric : query.metric;
        session_set_query(ui->session, &query);
    }
}

/* For the notes that are about no row. */
static void change_query(struct ui *ui, const struct evidence *evidence)
{
    const struct profile *profile = result_summary(ui->result)->subject;
    struct query query = ui->session->query;
    if (evidence->metric)
        ui_choose_metric(ui, &query, profile_find_metric(profile, evidence->metric));
    if (evidence->view == EVIDENCE_WITHOUT_IDLE)
        query.filters.tagignore = IDLE_THREADS_TAG;
    if (evidence->view == EVIDENCE_TIME) {
        timeline_pane_show(ui, query, evidence->range);
        if (evidence->place.name)
            ui_select_line(ui, evidence->place);
        return;
    }
    ui_remember(ui);
    ui->at.pane = PANE_TOP;
    session_set_query(ui->session, &query);
}

static void act(struct ui *ui, enum action action)
{
    const struct note *note = cursor_note(ui);
    if (list_move(&ui->notes_view->list, action) || action != ACTION_ENTER || !note)
        return;
    if (note->evidence.view == EVIDENCE_NONE)
        ui_say(ui, "This note is about the whole profile, so there is no row to show.");
    else if (note->evidence.view >= EVIDENCE_TIME)
        change_query(ui, &note->evidence);
    else
        show_evidence(ui, &note->evidence);
}

static void click(struct ui *ui, int row, int column)
{
    (void)column;
    struct notes_state *state = ui->notes_view;
    const uint32_t note = (size_t)row < state->shown.count ? state->shown.items[row] : NONE;
    if (note == state->list.cursor)
        act(ui, ACTION_ENTER);
    else if (note < state->list.count)
        state->list.cursor = note;
}

const struct pane notes_pane = {
    .name = "Notes",
    .key = '6',
    .create = create,
    .destroy = destroy,
    .list = list_of,
    .refresh = refresh,
    .title = title,
    .draw = draw,
    .explain = explain,
    .act = act,
    .click = click,
};
