/* The flame pane. Flames are built and searched by the worker; zooming is quick, and is done here. */
#include "pane.h"

#include "ui/source/view.h"
#include "view.h"

struct flame_job {
    struct session_job base;
    struct flame_subject subject;
    bool builds; /* or else the flames are the pane's, and only searched */
    struct flame *flames[HALVES];
    struct flame_matches matches[HALVES];
};

struct edit_job {
    struct session_job base;
    struct result *result;
    struct place scope;
    int32_t line; /* 0 for the hottest */
    struct annotation *annotation;
};

static void create(struct ui *ui)
{
    ui->flame = memory_zeroed(1, sizeof *ui->flame);
    ui->flame->unfolded = ui->starts_unfolded;
}

static void destroy(struct ui *ui)
{
    struct flame_state *state = ui->flame;
    for (size_t i = 0; i < HALVES; i++) {
        vec_free(&state->halves[i].boxes);
        flame_matches_free(&state->halves[i].matches);
        flame_free(state->halves[i].flame);
    }
    idmap_free(&state->trails);
    vec_free(&state->steps);
    result_release(state->shown.result);
    free(state);
}

static struct list *list_of(struct ui *ui)
{
    return &ui->flame->list;
}

static void run_job(struct job *plain)
{
    struct flame_job *job = (struct flame_job *)plain;
    struct result *result = job->subject.result;
    struct tree_shape shape = job->subject.shape;
    if (job->builds) {
        job->flames[MAIN_HALF] = flame_create(result, shape, &plain->task);
        shape.callers = true;
        if (shape.root != result_all_node(result))
            job->flames[CALLERS_HALF] = flame_create(result, shape, &plain->task);
    }
    const struct flame_matches *other = NULL;
    for (size_t i = HALVES; i-- > 0 && *job->subject.search && !task_cancelled(&plain->task);) {
        if (job->flames[i]) {
            job->matches[i] = flame_search(job->flames[i], job->subject.search, other, &plain->task);
            other = &job->matches[i];
        }
    }
}

static void apply_job(struct session_job *base)
{
    struct flame_job *job = (struct flame_job *)base;
    struct ui *ui = ui_of(base);
    struct flame_state *state = ui->flame;
    SWAP(struct flame_subject, state->shown, job->subject);
    for (size_t i = 0; i < HALVES; i++) {
        SWAP(struct flame_matches, state->halves[i].matches, job->matches[i]);
        SWAP(struct flame *, state->halves[i].flame, job->flames[i]);
        if (job->builds)
            vec_free(&state->halves[i].boxes);
    }
    state->is_placed &= !job->builds;
    if (state->shown.result != ui->result || ui->at.pane != PANE_FLAME)
        return;
    flame_follow(ui);
    if (state->seeks_match)
        flame_go_to_match(ui, SEARCH_TYPED);
    state->seeks_match = false;
}

static void release_job(struct session_job *base)
{
    struct flame_job *job = (struct flame_job *)base;
    for (size_t i = 0; i < HALVES; i++) {
        flame_matches_free(&job->matches[i]);
        if (job->builds)
            flame_free(job->flames[i]);
    }
    result_release(job->subject.result);
}

static bool same_flames(const struct flame_subject *a, const struct flame_subject *b)
{
    return a->result == b->result && a->shape.root == b->shape.root && a->shape.callers == b->shape.callers &&
           a->shape.unfolded == b->shape.unfolded;
}

static void start_job(struct ui *ui)
{
    struct flame_state *state = ui->flame;
    struct flame_job *job = memory_zeroed(1, sizeof *job);
    job->base = (struct session_job){.job.run = run_job, .apply = apply_job, .release = release_job};
    job->subject = state->asked;
    result_retain(job->subject.result);
    job->builds = !same_flames(&state->shown, &state->asked);
    for (size_t i = 0; i < HALVES && !job->builds; i++)
        job->flames[i] = state->halves[i].flame;
    session_submit(ui->session, &ui->pane_jobs[PANE_FLAME], &job->base);
}

/* A sandwich whose function has no row gives way to the whole program, until it has one again. */
static uint32_t root_node(struct ui *ui)
{
    struct flame_state *state = ui->flame;
    const struct place centre = ui->at.flame.sandwich ? ui->at.flame.centre : (struct place){0};
    if (state->asked.result == ui->result && place_equal(&centre, &state->asked_centre))
        return state->asked.shape.root;
    state->asked_centre = centre;
    const uint32_t node = ui->at.flame.sandwich ? result_find(ui->result, &centre) : NONE;
    return node == NONE ? result_all_node(ui->result) : node;
}

static void refresh(struct ui *ui)
{
    struct flame_state *state = ui->flame;
    struct flame_position *at = &ui->at.flame;
    if (at->sandwich && !place_equal(&at->selected, &ui->at.selected))
        *at = (struct flame_position){.inverted = at->inverted,
                                      .sandwich = true,
                                      .centre = ui->at.selected,
                                      .selected = ui->at.selected};
    const uint32_t root = root_node(ui);
    const struct flame_subject wanted = {
        ui->result, {root, at->inverted && root == result_all_node(ui->result), state->unfolded}, ui->search};
    if (!state->is_placed)
        state->width = ui->width;
    if (!same_flames(&wanted, &state->asked) || wanted.search != state->asked.search) {
        state->asked = wanted;
        start_job(ui);
    } else if (!ui->pane_jobs[PANE_FLAME]) {
        flame_fit(state, ui->width);
        flame_follow(ui);
    }
}

static void run_edit(struct job *plain)
{
    struct edit_job *job = (struct edit_job *)plain;
    job->annotation =
        annotation_create(job->result, job->base.session->finder, &job->scope, NULL, &plain->task);
}

static void apply_edit(struct session_job *base)
{
    const struct edit_job *job = (struct edit_job *)base;
    const struct annotation *annotation = job->annotation;
    if (!annotation || !annotation->source.lookup.file || !annotation->lines.count) {
        ui_warn(ui_of(base), "There is no file to edit. Press 2 to see why.");
        return;
    }
    const int32_t line = job->line ? job->line : annotation->lines.items[annotation->hottest].number;
    ui_of(base)->request = (struct request){
        REQUEST_EDIT, ui_keep(ui_of(base), annotation->source.lookup.file->path), line > 0 ? line : 1};
}

static void release_edit(struct session_job *base)
{
    struct edit_job *job = (struct edit_job *)base;
    annotation_free(job->annotation);
    result_release(job->result);
}

static void edit(struct ui *ui)
{
    struct edit_job *job = memory_zeroed(1, sizeof *job);
    *job = (struct edit_job){.base = {.job.run = run_edit, .apply = apply_edit, .release = release_edit},
                             .result = result_retain(ui->result),
                             .scope = source_scope(ui),
                             .line = result_node(ui->result, ui->selected_node)->line};
    session_submit(ui->session, &ui->pane_jobs[PANE_FLAME], &job->base);
}

/* Not on [all], nor on several thin frames. */
static bool has_selection(const struct ui *ui)
{
    const struct flame_state *state = ui->flame;
    return flame_cursor_box(state) && ui->selected_node != NONE && !flame_cursor_is_run(state) &&
           flame_cursor_box(state)->node != result_all_node(state->shown.result);
}

struct flame_picture flame_pane_picture(const struct ui *ui)
{
    const struct flame_state *state = ui->flame;
    if (ui->at.pane == PANE_FLAME && state->shown.result == ui->result)
        return (struct flame_picture){state->shown.shape, !state->root_at_bottom, -1};
    return (struct flame_picture){{result_all_node(ui->result), false, state->unfolded}, false, -1};
}

static void enter(struct ui *ui)
{
    const struct flame_state *state = ui->flame;
    struct flame_position *at = &ui->at.flame;
    const struct flame_span zoom = state->halves[state->half].zoom;
    const bool is_zoomed = zoom.frame == state->frame && zoom.run == at->cursor.run &&
                           (state->frame != FLAME_ROOT || !at->zoom.trail);
    if (is_zoomed && !has_selection(ui))
        return;
    ui_remember(ui);
    if (is_zoomed) {
        ui->at.pane = PANE_SOURCE;
    } else {
        at->zoom = at->cursor;
        at->cursor.run = 0;
    }
}

static void toggle_sandwich(struct ui *ui)
{
    struct flame_position *at = &ui->at.flame;
    const bool leaves = flame_is_sandwich(ui->flame) && ui->flame->frame == FLAME_ROOT;
    if (!leaves && !has_selection(ui)) {
        ui_say(ui, "Move to a function first: s shows its callers above its callees.");
        return;
    }
    ui_remember(ui);
    *at = (struct flame_position){.inverted = at->inverted, .sandwich = !leaves};
    if (!leaves) {
        at->centre = ui_place(ui, ui->result, ui->selected_node);
        at->selected = ui->at.selected;
    }
}

static void act(struct ui *ui, enum action action)
{
    struct flame_state *state = ui->flame;
    if (!flame_cursor_box(state) || ui->pane_jobs[PANE_FLAME] || state->shown.result != ui->result ||
        flame_move(ui, action))
        return;
    if (action == ACTION_ENTER) {
        enter(ui);
    } else if (action == ACTION_DIRECTION) {
        const bool at_root = !has_selection(ui);
        ui->at.flame = (struct flame_position){.inverted = !state->shown.shape.callers,
                                               .selected = at_root ? ui->at.selected : (struct place){0}};
    } else if (action == ACTION_SANDWICH) {
        toggle_sandwich(ui);
    } else if (action == ACTION_FLIP) {
        state->root_at_bottom = !state->root_at_bottom;
    } else if (action == ACTION_UNFOLD) {
        state->unfolded = !state->unfolded;
        ui_say(ui, state->unfolded ? "Recursion is unfolded: every call has its own frame."
                                   : "Recursion is collapsed: a loop of calls is drawn once.");
    } else if (action == ACTION_EDIT && has_selection(ui)) {
        edit(ui);
    } else if (action == ACTION_EDIT) {
        ui_say(ui, "Move to a function first.");
    }
}

static void click(struct ui *ui, int row, int column)
{
    struct flame_state *state = ui->flame;
    const int line = state->root_at_bottom ? state->list.height - 1 - row : row;
    const unsigned half = state->half;
    const uint32_t box = state->box;
    if (state->is_placed && line >= 0 && line < state->list.height &&
        flame_point(ui, state->list.first + (size_t)line, column) && state->half == half && state->box == box)
        act(ui, ACTION_ENTER);
}

static void search(struct ui *ui, enum search_step step)
{
    struct flame_state *state = ui->flame;
    if (step == SEARCH_BEGIN) {
        state->search_origin = ui->at;
    } else if (step == SEARCH_CANCEL || !*ui->search) {
        state->seeks_match = false;
        ui->at = state->search_origin;
        ui_reselect(ui);
    } else if (ui->pane_jobs[PANE_FLAME] || ui->search != state->shown.search) {
        state->seeks_match = true;
    } else {
        flame_go_to_match(ui, step);
    }
}

const struct pane flame_pane = {
    .name = "Flame",
    .key = '4',
    .create = create,
    .destroy = destroy,
    .list = list_of,
    .refresh = refresh,
    .title = flame_title,
    .draw = flame_draw,
    .explain = flame_explain,
    .act = act,
    .click = click,
    .has_selection = has_selection,
    .search = search,
};
