/* The pane's work. A job may borrow the pane's timeline: jobs run in order, and none that borrows is
 * submitted behind one that will replace it. */
#include "ptui/base/text.h"
#include "view.h"

/* Only so many lines on each side of the cursor get bars, as there may be a million goroutines. */
enum { CHARTED_REACH = 500, CHARTED_MARGIN = 150 };

struct chart_job {
    struct session_job base;
    struct chart_subject subject;
    text_vec toggled;
    struct line_name line_name;

    bool owns_timeline, owns_samples;
    struct timeline *timeline;
    struct error error;
    struct cadence cadence;
    bool *samples;
    timeline_lines lines;
    size_t line;
    struct chart chart;
};

struct probe_job {
    struct session_job base;
    struct probe probe;
};

bool timeline_group_is_open(const struct timeline *timeline, const text_vec *toggled,
                            const struct lane_group *group)
{
    /* A group that has every lane would only repeat the whole, so it starts open. */
    bool open = group->kind == LANE_ALONE || timeline->groups.count == 1;
    for (size_t i = 0; i < toggled->count && group->kind != LANE_ALONE; i++)
        open ^= text_equal(toggled->items[i], group->name);
    return open;
}

/* The cursor goes to the line that has its name or, if that is folded away, to its group. */
static void list_group(struct chart_job *job, const struct lane_group *group)
{
    const bool is_alone = group->kind == LANE_ALONE,
               open = timeline_group_is_open(job->timeline, &job->toggled, group);
    const struct line_name wanted = job->line_name;
    if (wanted.kind == LINE_GROUP && text_equal(wanted.name, group->name))
        job->line = job->lines.count;
    if (!is_alone)
        vec_push(&job->lines,
                 (struct timeline_line){LINE_GROUP, group->name, group->lanes, group->total, group, open});
    for (uint32_t i = group->lanes.first; i < group->lanes.first + group->lanes.count; i++) {
        const struct lane *lane = &job->timeline->lanes.items[i];
        if (open)
            vec_push(&job->lines, (struct timeline_line){
                                      LINE_LANE, lane->name, {i, 1}, lane->total, is_alone ? NULL : group});
        if (wanted.kind == LINE_LANE && text_equal(wanted.name, lane->name))
            job->line = job->lines.count - 1;
    }
}

static void list_lines(struct chart_job *job)
{
    const struct timeline *timeline = job->timeline;
    const bool has_one = timeline->lanes.count == 1;
    vec_push(&job->lines, (struct timeline_line){LINE_WHOLE, has_one ? timeline->lanes.items[0].name : "all",
                                                 timeline_all_lanes(timeline), timeline->total});
    for (size_t i = 0; i < timeline->groups.count && !has_one; i++)
        list_group(job, &timeline->groups.items[i]);
}

static void build_chart(struct chart_job *job, const struct task *task)
{
    VEC(struct lane_run) rows = {0};
    for (size_t i = 0; i < job->lines.count; i++) {
        const bool is_near = !i || (i + CHARTED_REACH >= job->line && i <= job->line + CHARTED_REACH);
        job->lines.items[i].row = is_near ? (uint32_t)rows.count : NONE;
        if (is_near)
            vec_push(&rows, job->lines.items[i].lanes);
    }
    job->chart = chart_build(
        job->timeline,
        &(struct chart_request){job->subject.columns, job->cadence, rows.items, rows.count, job->samples},
        task);
    vec_free(&rows);
}

static void run_chart(struct job *plain)
{
    struct chart_job *job = (struct chart_job *)plain;
    if (job->owns_timeline)
        job->timeline = timeline_build(job->subject.result, &plain->task, &job->error);
    if (!job->timeline || task_cancelled(&plain->task))
        return;
    if (job->owns_timeline)
        job->cadence = timeline_cadence(job->timeline);
    if (job->owns_samples && job->subject.node != NONE)
        job->samples = timeline_samples_through(job->timeline, job->subject.node, &plain->task);
    list_lines(job);
    build_chart(job, &plain->task);
}

/* The cursor starts in the range that is kept or, without one, on the highest bar. */
static void place_cursor(struct timeline_state *state)
{
    const struct time_interval kept = timeline_ranges(state).kept;
    const struct time_interval start =
        time_length(kept) ? kept : columns_interval(state->chart.columns, chart_peak(&state->chart, 0), 1);
    state->cursor = start.start + time_length(start) / 2;
    state->is_placed = true;
}

static void apply_chart(struct session_job *base)
{
    struct chart_job *job = (struct chart_job *)base;
    struct timeline_state *state = ui_of(base)->timeline;
    SWAP(struct chart_subject, state->shown, job->subject);
    if (job->owns_timeline) {
        SWAP(struct timeline *, state->timeline, job->timeline);
        session_cancel(&state->probe_job);
        state->probe = state->probe_asked = (struct probe){0};
        state->error = job->error;
        state->cadence = job->cadence;
    }
    if (job->owns_samples)
        SWAP(bool *, state->samples, job->samples);
    SWAP(timeline_lines, state->lines, job->lines);
    SWAP(struct chart, state->chart, job->chart);
    state->line = job->line;
    state->list.count = state->lines.count ? state->lines.count - 1 : 0;
    if (!state->is_placed && timeline_has_bars(state))
        place_cursor(state);
}

static void release_chart(struct session_job *base)
{
    struct chart_job *job = (struct chart_job *)base;
    chart_free(&job->chart);
    vec_free(&job->lines);
    vec_free(&job->toggled);
    if (job->owns_samples)
        free(job->samples);
    if (job->owns_timeline)
        timeline_free(job->timeline);
    result_release(job->subject.result);
}

static void submit_chart(struct ui *ui, struct chart_subject subject)
{
    struct timeline_state *state = ui->timeline;
    struct chart_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_chart, .apply = apply_chart, .release = release_chart};
    job->subject = state->asked = subject;
    result_retain(subject.result);
    job->line_name = state->line_name;
    for (size_t i = 0; i < state->toggled.count; i++)
        vec_push(&job->toggled, state->toggled.items[i]);
    job->owns_timeline = subject.result != state->shown.result || !state->timeline;
    job->owns_samples = job->owns_timeline || subject.node != state->shown.node;
    job->timeline = job->owns_timeline ? NULL : state->timeline;
    job->samples = job->owns_samples ? NULL : state->samples;
    job->cadence = state->cadence;
    session_submit(ui->session, &ui->pane_jobs[PANE_TIMELINE], &job->base);
}

static void run_probe(struct job *plain)
{
    struct probe *probe = &((struct probe_job *)plain)->probe;
    probe->top = timeline_top(probe->timeline, probe->window, probe->lanes);
}

static void apply_probe(struct session_job *base)
{
    ui_of(base)->timeline->probe = ((struct probe_job *)base)->probe;
}

static void release_probe(struct session_job *base)
{
    (void)base;
}

static void refresh_probe(struct ui *ui)
{
    struct timeline_state *state = ui->timeline;
    const struct probe *asked = &state->probe_asked;
    const struct probe wanted = {state->timeline,
                                 state->marking == UNMARKED ? timeline_cursor_interval(state)
                                                            : timeline_target(state).range,
                                 timeline_cursor_line(state)->lanes};
    if (asked->timeline && asked->window.start == wanted.window.start &&
        asked->window.end == wanted.window.end && asked->lanes.first == wanted.lanes.first &&
        asked->lanes.count == wanted.lanes.count)
        return;
    struct probe_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct probe_job){{.job.run = run_probe, .apply = apply_probe, .release = release_probe}, wanted};
    state->probe_asked = wanted;
    session_submit(ui->session, &state->probe_job, &job->base);
}

static bool nears_uncharted_lines(const struct timeline_state *state)
{
    const size_t above = state->line > CHARTED_MARGIN ? state->line - CHARTED_MARGIN : 0;
    const size_t below = state->line + CHARTED_MARGIN;
    return state->lines.items[above].row == NONE || timeline_cursor_line(state)->row == NONE ||
           state->lines.items[below < state->lines.count ? below : state->lines.count - 1].row == NONE;
}

void timeline_refresh(struct ui *ui)
{
    struct timeline_state *state = ui->timeline;
    const bool is_ready = !ui->pane_jobs[PANE_TIMELINE] && timeline_has_bars(state);
    state->arrangement += is_ready && nears_uncharted_lines(state);
    const struct chart_subject wanted = {ui->result, ui->selected_node, timeline_columns(ui),
                                         state->arrangement},
                               asked = state->asked;
    if (wanted.result != asked.result || wanted.node != asked.node ||
        wanted.arrangement != asked.arrangement || wanted.columns.start != asked.columns.start ||
        wanted.columns.step != asked.columns.step || wanted.columns.count != asked.columns.count)
        submit_chart(ui, wanted);
    else if (is_ready)
        refresh_probe(ui);
}
