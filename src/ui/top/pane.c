#include "pane.h"

#include "columns.h"
#include "ptui/base/text.h"
#include "trend.h"
#include "ui/state/navigation.h"
#include "ui/tree/pane.h"
#include "ui/widgets/explain.h"

/* A result's rows in one metric, as they were last sorted. */
struct earlier_rows {
    struct result *result;
    struct top_sort sort;
    struct top top;
};

struct top_state {
    struct result *result; /* that the rows are of */
    struct top top;
    struct metric_table metric_table;
    bool all_metrics, asked_all_metrics;
    struct top_sort sort, asked_sort;
    const struct result *asked; /* by the last job */
    bool shows_first;           /* once the rows are in their new order */
    struct list list;
    struct top_columns columns;       /* as last drawn */
    struct place unchosen;            /* was selected only for being first */
    VEC(struct earlier_rows) earlier; /* of the results that the session keeps, so that undo sorts nothing */
};

struct top_job {
    struct session_job base;
    struct result *result;
    struct top_sort sort;
    bool all_metrics;
    struct metric_table metric_table;
    struct top top;
};

static void create(struct ui *ui)
{
    ui->top = memory_zeroed(1, sizeof *ui->top);
    ui->top->asked_sort.key = ui->first_sort;
    /* Holders and waiters were opened together to be seen together. Their own code is the lock's, hence cum.
     */
    if (profile_find_metric(ui->session->capture->subject, MUTEX_METRIC_PREFIX "delay") != NONE) {
        ui->top->asked_all_metrics = true;
        ui->top->asked_sort = (struct top_sort){.key = TOP_CUM, .column = SIZE_MAX};
    }
}

static struct top take_earlier(struct top_state *state, size_t index)
{
    const struct earlier_rows taken = state->earlier.items[index];
    state->earlier.items[index] = state->earlier.items[--state->earlier.count];
    result_release(taken.result);
    return taken.top;
}

static void drop_earlier(struct top_state *state, size_t index)
{
    struct top top = take_earlier(state, index);
    top_free(&top);
}

static void destroy(struct ui *ui)
{
    while (ui->top->earlier.count)
        drop_earlier(ui->top, 0);
    vec_free(&ui->top->earlier);
    top_free(&ui->top->top);
    metric_table_free(&ui->top->metric_table);
    result_release(ui->top->result);
    free(ui->top);
}

static uint32_t node_at(const struct top_state *state, size_t row)
{
    return row < state->top.rows.count ? state->top.rows.items[row].node : NONE;
}

static struct list *list_of(struct ui *ui)
{
    return &ui->top->list;
}

static struct top_source source_of(const struct top_state *state)
{
    return (struct top_source){state->result, state->all_metrics ? &state->metric_table : NULL, state->sort};
}

/* The sorted column and the query's metric go together, so that the other panes show the same one. */
static void follow_metric(struct top_job *job)
{
    const struct metric_column *columns = job->metric_table.columns.items;
    const size_t count = job->metric_table.columns.count;
    const uint32_t metric = result_summary(job->result)->metric;
    if (job->sort.column == count || (job->sort.column < count && columns[job->sort.column].metric == metric))
        return;
    job->sort.column = 0;
    while (job->sort.column < count && columns[job->sort.column].metric != metric)
        job->sort.column++;
}

static void run_job(struct job *plain)
{
    struct top_job *job = (struct top_job *)plain;
    const struct summary *summary = result_summary(job->result);
    if (job->all_metrics) {
        job->metric_table = metric_table_build(job->result, &plain->task);
        follow_metric(job);
        job->top = metric_table_sort(&job->metric_table, job->result, job->sort);
    } else {
        job->top = top_build(job->result, job->sort,
                             trim_of_query(&summary->query, (struct trim){.keeps_truncated = true}));
    }
}

static void apply_job(struct session_job *base)
{
    struct top_job *job = (struct top_job *)base;
    struct top_state *state = ui_of(base)->top;
    if (state->result && state->result != job->result && !state->all_metrics) {
        vec_push(&state->earlier,
                 (struct earlier_rows){result_retain(state->result), state->sort, state->top});
        state->top = (struct top){0};
    }
    for (size_t i = state->earlier.count; i-- > 0;)
        if (state->earlier.items[i].result == job->result ||
            !session_keeps(base->session, state->earlier.items[i].result))
            drop_earlier(state, i);
    SWAP(struct result *, state->result, job->result);
    SWAP(struct top, state->top, job->top);
    SWAP(struct metric_table, state->metric_table, job->metric_table);
    /* On turning to the live view of changes, the row to see is the one that grew most. */
    struct ui *ui = ui_of(base);
    if (job->result && job->sort.by_growth && !state->sort.by_growth && ui->at.pane == PANE_TOP)
        ui_select(ui, (struct place){0});
    state->all_metrics = job->all_metrics;
    state->sort = state->asked_sort = job->sort;
    state->list.count = state->top.rows.count;
}

static void release_job(struct session_job *base)
{
    struct top_job *job = (struct top_job *)base;
    top_free(&job->top);
    metric_table_free(&job->metric_table);
    result_release(job->result);
}

/* Returns the order that was asked for, as it applies to the current result. */
static struct top_sort fitted_sort(const struct ui *ui)
{
    const struct summary *summary = result_summary(ui->result);
    struct top_sort sort = ui->top->asked_sort;
    sort.part = summary->comparing ? sort.part : PART_SHOWN;
    sort.relative &= summary->comparing;
    sort.noise_last = summary->judges_noise;
    sort.by_growth =
        summary->comparing && ui->session->live.interval && ui->session->live.view == VIEW_CHANGE;
    return sort;
}

static void start_job(struct ui *ui)
{
    struct top_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    job->result = result_retain(ui->result);
    job->sort = fitted_sort(ui);
    job->all_metrics = ui->top->asked_all_metrics;
    for (size_t i = 0; i < ui->top->earlier.count && !job->all_metrics; i++) {
        const struct earlier_rows *earlier = &ui->top->earlier.items[i];
        if (earlier->result == job->result && top_same_column(earlier->sort, job->sort) &&
            earlier->sort.reversed == job->sort.reversed) {
            job->top = take_earlier(ui->top, i);
            job->base.job.run = NULL;
            break;
        }
    }
    ui->top->asked = ui->result;
    session_submit(ui->session, &ui->pane_jobs[PANE_TOP], &job->base);
}

static void select_cursor(struct ui *ui)
{
    const uint32_t node = node_at(ui->top, ui->top->list.cursor);
    if (node == NONE || (node == ui->selected_node && ui->at.selected.package))
        return;
    ui_select_as_root(ui, ui_place(ui, ui->top->result, node));
    ui->selected_node = node; /* two rows can have one place */
}

/* In live mode, a selection that the user never made must not scroll the first rows out of sight. */
static bool is_adrift(const struct ui *ui, size_t row)
{
    const struct top_state *state = ui->top;
    struct list list = state->list;
    list.cursor = row;
    list_frame(&list, list.height);
    return ui->session->live.interval && ui->at.pane == PANE_TOP && list.height && list.first > 0 &&
           place_equal(&state->unchosen, &ui->at.selected);
}

static void follow_selection(struct ui *ui)
{
    struct top_state *state = ui->top;
    /* Among all metrics a row can lack the current one, and then its place finds nothing. */
    for (size_t row = 0;
         state->all_metrics && ui->selected_node == NONE && ui->at.selected.name && row < state->list.count;
         row++)
        if (text_equal(result_place(ui->result, node_at(state, row)).name, ui->at.selected.name))
            ui->selected_node = node_at(state, row);
    if (node_at(state, state->list.cursor) == ui->selected_node)
        return;
    size_t row = 0;
    while (row < state->list.count && node_at(state, row) != ui->selected_node)
        row++;
    if (is_adrift(ui, row)) {
        ui->at.selected = (struct place){0};
        row = 0;
    }
    list_jump(&state->list, row < state->list.count ? row : 0);
    /* A selection that has no row now is kept for when it has one again. */
    if (ui->at.selected.package) {
        ui->selected_node = node_at(state, state->list.cursor);
    } else {
        select_cursor(ui);
        state->unchosen = ui->at.selected;
    }
}

/* The selection stays if it is among the first rows. */
static void show_first(struct ui *ui)
{
    struct top_state *state = ui->top;
    state->shows_first = false;
    follow_selection(ui);
    state->list.first = 0;
    list_frame(&state->list, state->list.height);
    if (!state->list.first)
        return;
    list_jump(&state->list, 0);
    select_cursor(ui);
    state->unchosen = ui->at.selected;
}

static void refresh(struct ui *ui)
{
    if (ui->top->asked != ui->result)
        start_job(ui);
    else if (ui->top->shows_first && !ui->pane_jobs[PANE_TOP] && !ui->session->query_job)
        show_first(ui);
    else if (ui->top->result == ui->result)
        follow_selection(ui);
}

static void title(const struct ui *ui, struct buffer *out)
{
    const struct top_state *state = ui->top;
    if (!state->list.count)
        return;
    top_describe_sort(out, source_of(state));
    buffer_format(out, " · %s of %s", unit_grouped((int64_t)state->list.cursor + 1).text,
                  unit_grouped((int64_t)state->list.count).text);
}

static void draw_label(struct pen *pen, const struct ui *ui, uint32_t index)
{
    static const char inlined[] = " (inline)", briefly_inlined[] = " (i)";
    const struct top_state *state = ui->top;
    const struct node *node = result_node(state->result, index);
    const struct node_marks marks = result_marks(state->result, index);
    const struct figures figures = result_figures(state->result, index);
    const char *presence = presence_mark(state->result, &figures);
    const int reserve = (int)strlen(presence) + (marks.recursive ? 2 : 0) +
                        (marks.inlined ? (int)strlen(briefly_inlined) : 0);
    pen_write(pen, STYLE_PLAIN, "  ");
    draw_node(pen, state->result, index,
              (struct name_look){node->synthetic ? STYLE_DIM : STYLE_PLAIN, ui->search, state->list.shift,
                                 reserve});
    pen_write(pen, STYLE_WARNING, presence);
    if (marks.recursive)
        pen_write(pen, STYLE_KEY, " ↻");
    if (marks.inlined)
        pen_write(pen, STYLE_DIM, pen_room(pen) >= (int)strlen(inlined) ? inlined : briefly_inlined);
}

static void draw(struct ui *ui, struct area area)
{
    struct top_state *state = ui->top;
    if (state->result && !state->list.count)
        draw_emptiness(area, state->result);
    if (!state->list.count)
        return;
    const int trend_width = trend_width_for(ui, area.width);
    state->columns = top_choose_columns(source_of(state), area.width - trend_width);

    struct pen heading = begin_row(area_take_top(&area, 1), 0, false);
    top_draw_headings(&heading, &state->columns, source_of(state));
    trend_draw_heading(&heading, ui, trend_width);
    top_draw_name_heading(&heading, source_of(state));
    /* A cursor that was placed before the height was known gets the rows above it, or the middle. */
    if (!state->list.height) {
        state->list.height = area.height;
        state->list.first = 0;
        list_jump(&state->list, state->list.cursor);
    }
    list_frame(&state->list, area.height);
    for (int row = 0; row < area.height && state->list.first + (size_t)row < state->list.count; row++) {
        const size_t index = state->list.first + (size_t)row;
        struct pen pen = begin_row(area, row, index == state->list.cursor);
        top_draw_figures(&pen, &state->columns, source_of(state), &state->top.rows.items[index]);
        trend_draw_row(&pen, ui, state->result, node_at(state, index), state->sort.key == TOP_CUM,
                       trend_width);
        draw_label(&pen, ui, node_at(state, index));
        if (index == state->list.cursor)
            end_cursor_row(area, row, ui->at.pane == PANE_TOP);
    }
}

static void explain(const struct ui *ui, struct buffer *out)
{
    const uint32_t node = node_at(ui->top, ui->top->list.cursor);
    if (node != NONE && result_has_row(ui->top->result, node))
        explain_node(out, ui->top->result, node);
    else if (node != NONE)
        buffer_add(out, "This row has nothing in the metric that is sorted by. Press s for the next.");
}

static void arrange(struct ui *ui, struct top_sort sort)
{
    struct top_state *state = ui->top;
    const bool names_metric =
        state->all_metrics && state->asked_all_metrics && sort.column < state->metric_table.columns.count;
    state->asked_sort = sort;
    if (names_metric &&
        state->metric_table.columns.items[sort.column].metric != result_summary(ui->result)->metric)
        session_set_metric(ui->session, state->metric_table.columns.items[sort.column].metric);
    else
        start_job(ui);
}

/* The selection stays if it is what the user looks at in another pane, or what the verdict sorts for. */
static void sort_by(struct ui *ui, struct top_sort sort)
{
    ui->top->shows_first = ui->at.pane == PANE_TOP && !ui->follows_verdict;
    arrange(ui, sort);
}

void top_pane_sort(struct ui *ui, struct top_sort sort)
{
    sort.column = ui->top->sort.column;
    sort_by(ui, sort);
}

struct top_sort top_pane_order(const struct ui *ui)
{
    return ui->top->asked_sort;
}

static void toggle_all_metrics(struct ui *ui)
{
    const bool all_metrics = ui->top->asked_all_metrics = !ui->top->asked_all_metrics;
    if (all_metrics)
        ui_say(ui, "Every metric, side by side. s sorts by the next; c switches between flat and cum.");
    arrange(ui, (struct top_sort){.key = ui->top->sort.key == TOP_CUM ? TOP_CUM : TOP_FLAT,
                                  .column = all_metrics ? SIZE_MAX : 0});
}

static void act(struct ui *ui, enum action action)
{
    struct top_state *state = ui->top;
    struct top_sort sort = state->sort;
    if (state->result != ui->result)
        return;
    state->unchosen = (struct place){0};
    if (list_move(&state->list, action)) {
        select_cursor(ui);
    } else if (action == ACTION_SORT) {
        sort_by(ui, top_next_sort(source_of(state)));
    } else if (action == ACTION_ALL_METRICS) {
        toggle_all_metrics(ui);
    } else if (action == ACTION_MEASURE) {
        sort.key = sort.key == TOP_CUM ? TOP_FLAT : TOP_CUM;
        sort_by(ui, sort);
    } else if (action == ACTION_CALLER_GRAPH && state->list.count) {
        tree_pane_open_caller_graph(ui);
    } else if (action == ACTION_REVERSE) {
        sort.reversed = !sort.reversed;
        sort_by(ui, sort);
    } else if ((action == ACTION_ENTER || action == ACTION_ASSEMBLY) && state->list.count) {
        ui_remember(ui);
        ui->at.assembly = action == ACTION_ASSEMBLY;
        ui->at.pane = PANE_SOURCE;
    }
}

static void click(struct ui *ui, int row, int column)
{
    struct top_state *state = ui->top;
    const size_t before = state->list.cursor;
    if (row == 0 && state->list.count)
        sort_by(ui, top_sort_at(&state->columns, column - 1, source_of(state)));
    else if (list_click(&state->list, row - 1) && state->list.cursor == before)
        act(ui, ACTION_ENTER);
    else
        select_cursor(ui);
}

static bool row_matches(const void *context, size_t row)
{
    const struct ui *ui = context;
    return text_search(result_node(ui->top->result, node_at(ui->top, row))->label, ui->search) != NULL;
}

static void search(struct ui *ui, enum search_step step)
{
    ui_report_search(ui, list_search(&ui->top->list, step, row_matches, ui));
    select_cursor(ui);
}

const struct pane top_pane = {
    .name = "Top",
    .key = '1',
    .create = create,
    .destroy = destroy,
    .list = list_of,
    .refresh = refresh,
    .title = title,
    .draw = draw,
    .explain = explain,
    .act = act,
    .click = click,
    .search = search,
};
