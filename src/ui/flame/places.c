/* Between the flame pane's position, which is kept by name, and the frames of the current query. */
#include "ptui/base/hash.h"
#include "view.h"

/* How far up a path that has changed is searched for what is left of it. */
enum { STEPS_COMPARED = 24, ROWS_ABOVE_ZOOM = 2 };

static struct flame_mark mark_of(struct ui *ui, unsigned half, struct flame_span span)
{
    struct flame_state *state = ui->flame;
    const struct flame *flame = state->halves[half].flame;
    index_vec nodes = {0};
    for (uint32_t frame = span.frame; frame != FLAME_ROOT; frame = flame_parent(flame, frame))
        vec_push(&nodes, flame_node(flame, frame));
    uint32_t trail = 0;
    while (nodes.count) {
        const uint32_t node = nodes.items[--nodes.count], before = trail;
        const char *label = result_node(state->shown.result, node)->label;
        trail = idmap_add(&state->trails, hash_bytes(label, strlen(label), hash_number(before)),
                          (uint32_t)state->steps.count + 1);
        if (trail > state->steps.count)
            vec_push(&state->steps, (struct trail_step){ui_place(ui, state->shown.result, node),
                                                        ui_keep(ui, label), before});
    }
    vec_free(&nodes);
    return (struct flame_mark){trail, span.run, half == CALLERS_HALF};
}

static unsigned half_of(const struct flame_state *state, struct flame_mark mark)
{
    return mark.among_callers && mark.trail && flame_is_sandwich(state) ? CALLERS_HALF : MAIN_HALF;
}

/* Finds the frame most like a path that is no longer there: of its last function that is left. */
static uint32_t find_likeness(struct flame_state *state, struct flame *flame, uint32_t within,
                              const index_vec *trails)
{
    index_vec way = {0};
    for (size_t i = trails->count < STEPS_COMPARED ? trails->count : STEPS_COMPARED; i-- > 0;) {
        const uint32_t node =
            result_find(state->shown.result, &state->steps.items[trails->items[i] - 1].place);
        if (node != NONE)
            vec_push(&way, node);
    }
    uint32_t frame = NONE;
    while (way.count && frame == NONE) {
        const uint32_t node = way.items[--way.count];
        frame = flame_find(flame, within, node, &way);
    }
    vec_free(&way);
    return frame == NONE ? within : frame;
}

static struct flame_span find_mark(struct flame_state *state, struct flame_mark mark, uint32_t within)
{
    struct flame *flame = state->halves[half_of(state, mark)].flame;
    index_vec trails = {0};
    for (uint32_t trail = mark.trail; trail; trail = state->steps.items[trail - 1].before)
        vec_push(&trails, trail);
    struct flame_span span = {FLAME_ROOT, mark.run};
    for (size_t i = trails.count; i-- > 0 && span.frame != NONE;)
        span.frame = flame_child_named(flame, span.frame, state->steps.items[trails.items[i] - 1].label);
    if (span.frame == NONE)
        span = (struct flame_span){find_likeness(state, flame, within, &trails), 0};
    vec_free(&trails);
    return span;
}

static size_t depth_of(const struct flame_half *half)
{
    return half->boxes.count ? vec_last(&half->boxes).depth : 0;
}

size_t flame_row_of(const struct flame_state *state, unsigned half, const struct flame_box *box)
{
    const size_t root = depth_of(&state->halves[CALLERS_HALF]);
    return half == CALLERS_HALF ? root - box->depth : root + box->depth;
}

static void find_cursor_box(struct flame_state *state)
{
    const struct flame_half *half = &state->halves[state->half];
    state->box = flame_box_of(half->flame, &half->boxes, state->frame);
    if (state->box == NONE && half->boxes.count) {
        state->frame = half->zoom.frame;
        state->box = flame_box_of(half->flame, &half->boxes, state->frame);
    }
    if (state->frame == FLAME_ROOT)
        state->half = MAIN_HALF;
    if (flame_cursor_box(state))
        state->list.cursor = flame_row_of(state, state->half, flame_cursor_box(state));
}

static void lay_out(struct flame_state *state)
{
    for (struct flame_half *half = state->halves; half < state->halves + HALVES && half->flame; half++) {
        vec_free(&half->boxes);
        half->boxes = flame_lay_out(half->flame, half->zoom, state->width);
    }
    state->list.count = depth_of(&state->halves[MAIN_HALF]) + depth_of(&state->halves[CALLERS_HALF]) + 1;
}

void flame_fit(struct flame_state *state, int width)
{
    if (width == state->width)
        return;
    state->width = width;
    lay_out(state);
    find_cursor_box(state);
}

static void place_zoom(struct flame_state *state, struct flame_mark mark)
{
    struct flame_half *zoomed = &state->halves[half_of(state, mark)];
    state->halves[MAIN_HALF].zoom = state->halves[CALLERS_HALF].zoom = (struct flame_span){FLAME_ROOT};
    zoomed->zoom = find_mark(state, mark, FLAME_ROOT);
    lay_out(state);
    const uint32_t box = flame_box_of(zoomed->flame, &zoomed->boxes, zoomed->zoom.frame);
    const size_t row = box == NONE ? 0 : flame_row_of(state, half_of(state, mark), &zoomed->boxes.items[box]);
    const size_t above = flame_is_sandwich(state) ? (size_t)state->list.height / 2 : ROWS_ABOVE_ZOOM;
    state->list.first = row > above ? row - above : 0;
}

/* Puts the cursor on the node's widest box within the zoom, or else on a thin frame of it. */
static bool find_node(struct flame_state *state, uint32_t node)
{
    const char *label = result_node(state->shown.result, node)->label;
    const struct flame_box *best = NULL;
    for (unsigned half = 0; half < HALVES; half++) {
        for (size_t i = 0; i < state->halves[half].boxes.count; i++) {
            const struct flame_box *box = &state->halves[half].boxes.items[i];
            if (!box->span.run && result_node(state->shown.result, box->node)->label == label &&
                (!best || box->size > best->size || (best->above_zoom && !box->above_zoom))) {
                best = box;
                state->half = half;
                state->frame = box->span.frame;
            }
        }
    }
    for (unsigned index = 0; !best && index < HALVES && state->halves[index].flame; index++) {
        struct flame_half *half = &state->halves[index];
        const uint32_t frame = flame_find(half->flame, half->zoom.frame, node, &(index_vec){0});
        if (frame != NONE) {
            state->half = index;
            state->frame = frame;
            return true;
        }
    }
    return best;
}

static void follow_selection(struct ui *ui)
{
    struct flame_state *state = ui->flame;
    struct flame_position *at = &ui->at.flame;
    at->selected = ui->at.selected;
    if (ui->selected_node == NONE)
        return;
    bool found = find_node(state, ui->selected_node);
    if (!found && at->zoom.trail) {
        at->zoom = (struct flame_mark){0};
        place_zoom(state, at->zoom);
        found = find_node(state, ui->selected_node);
    }
    if (found)
        at->cursor = mark_of(ui, state->half, (struct flame_span){state->frame, 0});
}

static bool mark_equal(struct flame_mark a, struct flame_mark b)
{
    return a.trail == b.trail && a.run == b.run && a.among_callers == b.among_callers;
}

void flame_follow(struct ui *ui)
{
    struct flame_state *state = ui->flame;
    const struct flame_position *at = &ui->at.flame;
    const bool same_zoom = state->is_placed && mark_equal(at->zoom, state->placed.zoom);
    const bool same_selection = place_equal(&at->selected, &ui->at.selected);
    if (same_zoom && same_selection && mark_equal(at->cursor, state->placed.cursor))
        return;
    if (!same_zoom)
        place_zoom(state, at->zoom);
    state->half = half_of(state, at->cursor);
    const struct flame_span zoom = state->halves[state->half].zoom;
    state->frame = find_mark(state, at->cursor, zoom.run ? FLAME_ROOT : zoom.frame).frame;
    if (!same_selection)
        follow_selection(ui);
    find_cursor_box(state);
    state->placed = *at;
    state->is_placed = true;
    if (!flame_cursor_box(state))
        return;
    state->column = flame_cursor_box(state)->left;
    /* Where a query has taken the selection away, keys act on the frame that stands in for it. */
    const uint32_t node = flame_node(state->halves[state->half].flame, state->frame);
    if (node != result_all_node(ui->result))
        ui->selected_node = node;
}

void flame_go_to(struct ui *ui, unsigned half, uint32_t box)
{
    struct flame_state *state = ui->flame;
    const struct flame_box *target = &state->halves[half].boxes.items[box];
    state->half = half;
    state->frame = target->span.frame;
    find_cursor_box(state);
    if (target->node != result_all_node(state->shown.result))
        ui_select_as_root(ui, ui_place(ui, state->shown.result, target->node));
    ui->at.flame.selected = ui->at.selected;
    ui->at.flame.cursor = mark_of(
        ui, half, (struct flame_span){target->span.frame, target->span.run > 1 ? target->span.run : 0});
    state->placed = ui->at.flame;
}
