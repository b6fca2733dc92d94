#include "verdict.h"

#include "ui/state/navigation.h"
#include "ui/top/pane.h"

struct kept_verdict {
    struct result *result; /* NULL once the session has let go of it */
    uint64_t query_number;
    enum live_view view;
    struct notes notes;
};

struct verdict_state {
    VEC(struct kept_verdict) kept; /* of the results that the session keeps, so that undo computes nothing */
    struct session_job *job;
    const struct result *asked; /* by that job */
    bool has_resorted;
};

struct verdict_job {
    struct session_job base;
    struct kept_verdict verdict;
};

static void kept_free(struct kept_verdict *kept)
{
    notes_free(&kept->notes);
    result_release(kept->result);
}

struct verdict_state *verdict_state_create(void)
{
    return memory_zeroed(1, sizeof(struct verdict_state));
}

void verdict_state_free(struct verdict_state *state)
{
    for (size_t i = 0; i < state->kept.count; i++)
        kept_free(&state->kept.items[i]);
    vec_free(&state->kept);
    free(state);
}

static void run_job(struct job *plain)
{
    struct kept_verdict *verdict = &((struct verdict_job *)plain)->verdict;
    verdict->notes = notes_gather_verdict(verdict->result, &plain->task);
}

static void apply_job(struct session_job *base)
{
    struct verdict_job *job = (struct verdict_job *)base;
    vec_push(&ui_of(base)->verdict->kept, job->verdict);
    job->verdict = (struct kept_verdict){0};
}

static void release_job(struct session_job *base)
{
    kept_free(&((struct verdict_job *)base)->verdict);
}

static struct kept_verdict *find_current(const struct ui *ui)
{
    for (size_t i = 0; i < ui->verdict->kept.count; i++)
        if (ui->verdict->kept.items[i].result == ui->result)
            return &ui->verdict->kept.items[i];
    return NULL;
}

/* The line would blink at each capture if the last one's verdict did not stay until the next is ready. */
static bool stands_in(const struct ui *ui, const struct kept_verdict *kept)
{
    return ui->session->live.interval && kept->query_number == ui->session->query_number &&
           kept->view == ui->session->live.view;
}

static void forget_outdated(struct ui *ui)
{
    struct verdict_state *state = ui->verdict;
    struct kept_verdict *current = find_current(ui);
    const bool has_current = current != NULL;
    if (current)
        current->query_number = ui->session->query_number;
    for (size_t i = state->kept.count; i-- > 0;) {
        struct kept_verdict *kept = &state->kept.items[i];
        if (kept->result && session_keeps(ui->session, kept->result))
            continue;
        result_release(kept->result);
        kept->result = NULL;
        if (has_current || !stands_in(ui, kept)) {
            kept_free(kept);
            *kept = state->kept.items[--state->kept.count];
        }
    }
}

static bool has_urgent_work(const struct ui *ui)
{
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (ui->pane_jobs[id])
            return true;
    return ui->session->query_job || ui->save_job;
}

void verdict_refresh(struct ui *ui)
{
    struct verdict_state *state = ui->verdict;
    forget_outdated(ui);
    if (has_urgent_work(ui) || find_current(ui)) {
        session_cancel(&state->job);
        return;
    }
    if (state->job && state->asked == ui->result)
        return;
    struct verdict_job *job = memory_zeroed(1, sizeof *job);
    *job =
        (struct verdict_job){{.job.run = run_job, .apply = apply_job, .release = release_job},
                             {result_retain(ui->result), ui->session->query_number, ui->session->live.view}};
    state->asked = ui->result;
    session_submit(ui->session, &state->job, &job->base);
}

const struct verdict *verdict_shown(const struct ui *ui)
{
    const struct kept_verdict *shown = find_current(ui);
    for (size_t i = 0; !shown && i < ui->verdict->kept.count; i++)
        if (stands_in(ui, &ui->verdict->kept.items[i]))
            shown = &ui->verdict->kept.items[i];
    return shown ? &shown->notes.verdict : NULL;
}

/* Whether the list's cursor can be seen together with its first row. */
static bool is_on_first_page(struct list list, int height)
{
    list.first = 0;
    list_frame(&list, height);
    return !list.first;
}

void verdict_lead_cursor(struct ui *ui, int top_height)
{
    const struct kept_verdict *current = find_current(ui);
    if (!ui->follows_verdict || !current || !current->notes.verdict.has_place || ui->pane_jobs[PANE_TOP] ||
        ui->session->query_job)
        return;
    const struct pane *top = ui->panes[PANE_TOP];
    ui_select_line(ui, current->notes.verdict.place);
    top->refresh(ui);
    const int rows = top_height - 1; /* less the headings */
    if (rows < 1 || ui->selected_node == NONE)
        return;
    const bool is_near = is_on_first_page(*top->list(ui), rows);
    if (is_near)
        top->list(ui)->first = 0;
    if (ui->session->live.interval) {
        /* Whoever watches must keep sight of the first rows. */
        if (!is_near) {
            ui->at.selected = (struct place){0};
            ui->selected_node = NONE;
            top->refresh(ui);
        }
    } else if ((!is_near || !result_figures(ui->result, ui->selected_node).flat) && !ui->keeps_sort &&
               !ui->verdict->has_resorted) {
        /* By flat it stands among trifles, as its cost is in what it calls. */
        ui->verdict->has_resorted = true;
        top_pane_sort(ui, (struct top_sort){.key = TOP_CUM});
    }
}

void verdict_go(struct ui *ui)
{
    const struct verdict *verdict = verdict_shown(ui);
    if (!verdict)
        return;
    ui_remember(ui);
    ui->at.pane = verdict->is_found ? PANE_SOURCE : PANE_NOTES;
    if (verdict->is_found) {
        ui_select_line(ui, verdict->place);
        ui->at.assembly = false;
    }
}
