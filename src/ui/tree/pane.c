#include "pane.h"

#include "ptui/analysis/views/proportions.h"
#include "view.h"

enum tree_change {
    JUST_SHOW,
    OPEN_ROW,
    CLOSE_ROW,
    OPEN_CHAIN,
    FOLD_CHAIN,
    OPEN_HOT_PATH,
    OPEN_FUNCTION,
    REVEAL_MATCH
};

struct tree_job {
    struct session_job base;
    struct outline *outline, *callers_outline;
    struct result *result;
    struct tree_shape shape;
    enum tree_change change;
    uint64_t key;      /* of the row to change; then of the row for the cursor */
    uint32_t function; /* the node to open in the caller graph, or to keep in sight; or NONE */
    const char *search;
    int64_t rank;
    size_t match_count;
    struct tree_descent descent;
    struct outline_rows rows, callers;
};

static void create(struct ui *ui)
{
    ui->tree = memory_zeroed(1, sizeof *ui->tree);
    ui->tree->outline = outline_create();
    ui->tree->callers_outline = outline_create();
    ui->tree->unfolded = ui->starts_unfolded;
}

static void destroy(struct ui *ui)
{
    outline_rows_free(&ui->tree->rows);
    outline_rows_free(&ui->tree->callers);
    outline_free(ui->tree->outline);
    outline_free(ui->tree->callers_outline);
    result_release(ui->tree->result);
    free(ui->tree);
}

static struct list *list_of(struct ui *ui)
{
    return &ui->tree->list;
}

/* Opens a row just below the root and returns its key; 0 if there is none. */
static uint64_t open_function(struct outline *outline, uint32_t node, struct task *task)
{
    struct outline_rows rows = outline_flatten(outline, task);
    uint64_t key = 0;
    for (size_t i = 0; i < rows.rows.count; i++)
        if (rows.rows.items[i].depth == 1 && rows.rows.items[i].node == node && !rows.rows.items[i].is_loop)
            key = rows.rows.items[i].key;
    outline_rows_free(&rows);
    if (key)
        outline_set_open(outline, key, true);
    return key;
}

/* A function's tree opens as far as most of its cost goes. Neither the cursor nor the selection is folded. */
static void prepare(struct tree_job *job, const struct task *task)
{
    if (job->shape.root != result_all_node(job->result))
        outline_open_main_path(job->outline, task);
    if (job->key)
        outline_keep_apart(job->outline, job->key);
    outline_keep_node_apart(job->outline, job->function);
}

/* Of a function whose cost is its own, the thing to know is who calls it. */
static void find_callers(struct tree_job *job, const struct task *task)
{
    const struct tree_shape shape = {job->shape.root, true, job->shape.unfolded};
    if (job->shape.callers || shape.root == result_all_node(job->result) || !job->rows.rows.count ||
        !figures_are_mostly_flat(&job->rows.rows.items[0].figures) ||
        !outline_show(job->callers_outline, job->result, shape, task))
        return;
    outline_open_main_path(job->callers_outline, task);
    job->callers = outline_flatten(job->callers_outline, task);
}

static void run_job(struct job *plain)
{
    struct tree_job *job = (struct tree_job *)plain;
    if (!outline_show(job->outline, job->result, job->shape, &plain->task))
        return;
    if (job->change == JUST_SHOW)
        prepare(job, &plain->task);
    else if (job->change == OPEN_ROW || job->change == CLOSE_ROW)
        outline_set_open(job->outline, job->key, job->change == OPEN_ROW);
    else if (job->change == OPEN_CHAIN || job->change == FOLD_CHAIN)
        outline_set_folded(job->outline, job->key, job->change == FOLD_CHAIN, &plain->task);
    else if (job->change == OPEN_HOT_PATH)
        job->descent = outline_open_hot_path(job->outline, &job->key, &plain->task);
    else if (job->change == OPEN_FUNCTION)
        job->key = open_function(job->outline, job->function, &plain->task);
    else
        job->match_count = outline_reveal(job->outline, job->search, &job->rank, &job->key, &plain->task);
    job->rows = outline_flatten(job->outline, &plain->task);
    find_callers(job, &plain->task);
}

/* The other panes follow the cursor; the tree keeps its root. */
static void select_cursor(struct ui *ui)
{
    const struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    if (!row)
        return;
    ui->at.tree_key = row->key;
    if (row->node != result_all_node(state->result))
        ui_select(ui, ui_place(ui, state->result, row->node));
}

static void follow_position(struct ui *ui)
{
    struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    if (!state->rows.rows.items ||
        (row && (ui->at.tree_key ? row->key == ui->at.tree_key : state->list.cursor == 0)))
        return;
    size_t index = 0;
    while (index < state->rows.rows.count && state->rows.rows.items[index].key != ui->at.tree_key)
        index++;
    list_jump(&state->list, index < state->list.count ? index : 0);
}

static void apply_job(struct session_job *base)
{
    struct tree_job *job = (struct tree_job *)base;
    struct ui *ui = ui_of(base);
    struct tree_state *state = ui->tree;
    SWAP(struct result *, state->result, job->result);
    SWAP(struct outline_rows, state->rows, job->rows);
    SWAP(struct outline_rows, state->callers, job->callers);
    state->shape = job->shape;
    state->list.count = state->rows.rows.count;
    if (job->change == JUST_SHOW)
        return;
    ui->at.tree_key = job->key;
    follow_position(ui);
    select_cursor(ui);
    if (job->change == OPEN_FUNCTION && !job->key)
        ui_say(ui, "The selection has no flat, so it has no row of its own here. Press A for its callers.");
    if (job->change == OPEN_HOT_PATH && job->descent.node != NONE) {
        struct buffer reason = {0};
        tree_explain_stop(&reason, state, &job->descent);
        ui_say(ui, "%s", reason.bytes);
        buffer_free(&reason);
    }
    if (job->change != REVEAL_MATCH)
        return;
    state->match_rank = job->rank;
    ui_report_search(ui, job->match_count > 0);
    if (job->match_count)
        ui_say(ui, "Match %s of %s, heaviest first.", unit_grouped(job->rank + 1).text,
               unit_grouped((int64_t)job->match_count).text);
}

static void release_job(struct session_job *base)
{
    struct tree_job *job = (struct tree_job *)base;
    outline_rows_free(&job->rows);
    outline_rows_free(&job->callers);
    result_release(job->result);
}

static void start_job(struct ui *ui, enum tree_change change, uint64_t key)
{
    struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    /* A chain under the cursor selects its first function, which is no reason to break it up. */
    const bool rests_on_chain = change == JUST_SHOW && row && row->is_chain && row->key == key;
    struct tree_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct tree_job){.base = {.job.run = run_job, .apply = apply_job, .release = release_job},
                             .outline = state->outline,
                             .callers_outline = state->callers_outline,
                             .result = result_retain(ui->result),
                             .shape = state->asked_shape,
                             .change = change,
                             .key = rests_on_chain ? 0 : key,
                             .function = rests_on_chain ? NONE : ui->selected_node,
                             .search = ui->search,
                             .rank = state->match_rank};
    session_submit(ui->session, &ui->pane_jobs[PANE_TREE], &job->base);
}

static void refresh(struct ui *ui)
{
    struct tree_state *state = ui->tree;
    if (ui->pane_jobs[PANE_TOP] && ui->selected_node == NONE)
        return;
    const struct place root = ui->at.whole_program ? (struct place){0} : ui->at.tree_root;
    if (state->asked == ui->result && place_equal(&root, &state->asked_root) &&
        state->asked_shape.callers == ui->at.callers && state->asked_shape.unfolded == state->unfolded) {
        if (!ui->pane_jobs[PANE_TREE])
            follow_position(ui);
        return;
    }
    uint32_t node = place_equal(&root, &ui->at.selected) ? ui->selected_node : result_find(ui->result, &root);
    if (node == NONE)
        node = ui->at.whole_program || ui->selected_node == NONE ? result_all_node(ui->result)
                                                                 : ui->selected_node;
    state->asked = ui->result;
    state->asked_root = root;
    state->asked_shape = (struct tree_shape){node, ui->at.callers, state->unfolded};
    start_job(ui, JUST_SHOW, ui->at.tree_key);
}

void tree_pane_open_caller_graph(struct ui *ui)
{
    struct tree_state *state = ui->tree;
    ui_remember(ui);
    ui->at.pane = PANE_TREE;
    ui->at.whole_program = ui->at.callers = true;
    state->asked = ui->result;
    state->asked_root = (struct place){0};
    state->asked_shape = (struct tree_shape){result_all_node(ui->result), true, state->unfolded};
    start_job(ui, OPEN_FUNCTION, 0);
}

static void go_to_parent(struct ui *ui)
{
    struct tree_state *state = ui->tree;
    const struct outline_row *rows = state->rows.rows.items;
    size_t index = state->list.cursor;
    while (index > 0 && rows[index].depth >= rows[state->list.cursor].depth)
        index--;
    list_jump(&state->list, index);
    select_cursor(ui);
}

static void open_or_close(struct ui *ui, const struct outline_row *row, enum action action)
{
    if (row->is_chain && action != ACTION_CLOSE) {
        start_job(ui, OPEN_CHAIN, row->key);
    } else if (!row->is_chain && row->heads_chain && action != ACTION_OPEN) {
        start_job(ui, FOLD_CHAIN, row->key);
    } else if (!row->is_chain && row->has_children &&
               (action == ACTION_TOGGLE || row->open == (action == ACTION_CLOSE))) {
        start_job(ui, row->open ? CLOSE_ROW : OPEN_ROW, row->key);
    } else if (action == ACTION_CLOSE) {
        go_to_parent(ui);
    } else if (row->open) {
        (void)list_move(&ui->tree->list, ACTION_DOWN);
        select_cursor(ui);
    }
}

static void re_root(struct ui *ui, const struct outline_row *row)
{
    const struct result *result = ui->tree->result;
    if (row->node == result_all_node(result))
        return;
    ui_remember(ui);
    /* Under my code nothing lies below a library, and the lines that call it are what is left to see. */
    if (row->depth == 0 ||
        (result_summary(result)->query.mine && !row->has_children && !outline_is_users(result, row->node)))
        ui->at.pane = PANE_SOURCE;
    ui_select_as_root(ui, ui_place(ui, result, row->node));
}

static void act(struct ui *ui, enum action action)
{
    struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    if (!row || ui->pane_jobs[PANE_TREE] || state->result != ui->result)
        return;
    if (list_move(&state->list, action)) {
        select_cursor(ui);
    } else if (action == ACTION_OPEN || action == ACTION_CLOSE || action == ACTION_TOGGLE ||
               (action == ACTION_ENTER && row->is_chain)) {
        open_or_close(ui, row, action);
    } else if (action == ACTION_HOT_PATH) {
        if (row->is_loop)
            go_to_parent(ui);
        start_job(ui, OPEN_HOT_PATH, tree_cursor_row(state)->key);
    } else if (action == ACTION_ENTER) {
        re_root(ui, row);
    } else if (action == ACTION_DIRECTION) {
        ui->at.callers = !ui->at.callers;
        if (!ui->at.whole_program)
            ui_select_as_root(ui, ui_place(ui, state->result, state->shape.root));
    } else if (action == ACTION_WHOLE) {
        ui->at.whole_program = !ui->at.whole_program;
        ui->at.tree_root = ui->at.selected;
    } else if (action == ACTION_CALLER_GRAPH) {
        tree_pane_open_caller_graph(ui);
    } else if (action == ACTION_UNFOLD) {
        state->unfolded = !state->unfolded;
        ui_say(ui, state->unfolded ? "Recursion is unfolded: every call has its own row."
                                   : "Recursion is collapsed into ↻ rows.");
    }
}

static void click(struct ui *ui, int row, int column)
{
    (void)column;
    const size_t before = ui->tree->list.cursor;
    if (list_click(&ui->tree->list, row - 1) && ui->tree->list.cursor == before)
        act(ui, ACTION_TOGGLE);
    else
        select_cursor(ui);
}

static void search(struct ui *ui, enum search_step step)
{
    struct tree_state *state = ui->tree;
    const struct outline_row *row = tree_cursor_row(state);
    if (!row)
        return;
    if (step == SEARCH_BEGIN) {
        state->search_origin = row->key;
        return;
    }
    const bool stepping = step == SEARCH_NEXT || step == SEARCH_PREVIOUS;
    state->match_rank = stepping ? state->match_rank + (step == SEARCH_NEXT ? 1 : -1) : 0;
    start_job(ui, REVEAL_MATCH, stepping ? row->key : state->search_origin);
}

const struct pane tree_pane = {
    .name = "Tree",
    .key = '3',
    .create = create,
    .destroy = destroy,
    .list = list_of,
    .refresh = refresh,
    .title = tree_title,
    .draw = tree_draw,
    .explain = tree_explain,
    .act = act,
    .click = click,
    .search = search,
};
