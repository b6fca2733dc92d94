/* Moving among the flame pane's boxes. */
#include "view.h"

struct spot {
    unsigned half;
    uint32_t box;
};

static const struct flame_box *box_at(const struct flame_state *state, struct spot spot)
{
    return &state->halves[spot.half].boxes.items[spot.box];
}

static bool covers(const struct flame_box *box, int column)
{
    return column < box->left + box->width && column >= box->left - !box->width;
}

/* Returns the child at the column that was last chosen, else the widest, else the box itself. */
static uint32_t child_of(const flame_boxes *boxes, uint32_t parent, int column)
{
    uint32_t found = parent;
    for (uint32_t i = parent + 1; i < boxes->count && boxes->items[i].depth <= boxes->items[parent].depth + 1;
         i++) {
        const struct flame_box *box = &boxes->items[i];
        if (box->parent == parent && (found == parent || (box->width && covers(box, column))))
            found = i;
    }
    return found;
}

/* Takes one step to the next row of the list, or to the one before. */
static struct spot step(const struct flame_state *state, struct spot from, bool onwards)
{
    if (!from.box)
        from.half = onwards || !flame_is_sandwich(state) ? MAIN_HALF : CALLERS_HALF;
    const flame_boxes *boxes = &state->halves[from.half].boxes;
    if (onwards == (from.half == MAIN_HALF))
        from.box = child_of(boxes, from.box, state->column);
    else if (from.box)
        from.box = boxes->items[from.box].parent;
    return from;
}

static void go_sideways(struct ui *ui, bool right)
{
    struct flame_state *state = ui->flame;
    const flame_boxes *boxes = &state->halves[state->half].boxes;
    const uint32_t next = right ? state->box + 1 : state->box - 1;
    if (next >= boxes->count || boxes->items[next].depth != boxes->items[state->box].depth)
        return;
    flame_go_to(ui, state->half, next);
    state->column = boxes->items[next].left;
}

bool flame_move(struct ui *ui, enum action action)
{
    struct flame_state *state = ui->flame;
    if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        go_sideways(ui, action == ACTION_RIGHT);
        return true;
    }
    const size_t page = state->list.height > 2 ? (size_t)state->list.height - 1 : 2;
    size_t steps = 1;
    if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        steps = page;
    else if (action == ACTION_HALF_UP || action == ACTION_HALF_DOWN)
        steps = page / 2;
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        steps = state->list.count;
    else if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    const bool down = action == ACTION_DOWN || action == ACTION_PAGE_DOWN || action == ACTION_HALF_DOWN;
    const bool onwards = action == ACTION_FIRST || action == ACTION_LAST ? action == ACTION_LAST
                                                                         : down != state->root_at_bottom;
    struct spot spot = {state->half, state->box};
    while (steps--)
        spot = step(state, spot, onwards);
    flame_go_to(ui, spot.half, spot.box);
    return true;
}

bool flame_point(struct ui *ui, size_t row, int column)
{
    struct flame_state *state = ui->flame;
    for (unsigned half = 0; half < HALVES; half++) {
        const flame_boxes *boxes = &state->halves[half].boxes;
        for (uint32_t i = (uint32_t)boxes->count; i-- > 0;) {
            if (flame_row_of(state, half, &boxes->items[i]) == row && covers(&boxes->items[i], column)) {
                flame_go_to(ui, half, i);
                state->column = column;
                return true;
            }
        }
    }
    return false;
}

/* Frames before runs, and the largest first. */
static int compare_spots(const void *first, const void *second, void *context)
{
    const struct spot *a = first, *b = second;
    const struct flame_box *x = box_at(context, *a), *y = box_at(context, *b);
    int order = ORDER(x->above_zoom, y->above_zoom);
    order = order ? order : ORDER(x->span.run > 0, y->span.run > 0);
    order = order ? order : ORDER(y->size, x->size);
    return order ? order : ORDER(idmap_pair(a->half, a->box), idmap_pair(b->half, b->box));
}

static void report_match(struct ui *ui, size_t rank, size_t count)
{
    struct buffer share = {0};
    flame_describe_matches(&share, ui->flame);
    if (!count)
        ui_say(ui, "Matches have %s, all outside this zoom. Esc zooms out.", share.bytes);
    else
        ui_say(ui, "Match %zu of %zu%s. Together they have %s, each sample once.", rank + 1, count,
               flame_cursor_box(ui->flame)->span.run ? " is too thin to draw: Enter zooms in" : "",
               share.bytes);
    buffer_free(&share);
}

void flame_go_to_match(struct ui *ui, enum search_step step)
{
    struct flame_state *state = ui->flame;
    if (!state->halves[MAIN_HALF].matches.any) {
        ui_report_search(ui, false);
        return;
    }
    VEC(struct spot) spots = {0};
    for (unsigned index = 0; index < HALVES; index++) {
        const struct flame_half *half = &state->halves[index];
        for (uint32_t i = index == CALLERS_HALF; i < half->boxes.count; i++)
            if (flame_box_matches(half->flame, &half->matches, &half->boxes.items[i]))
                vec_push(&spots, (struct spot){index, i});
    }
    vec_sort(&spots, compare_spots, state);
    size_t rank = 0;
    while (rank < spots.count &&
           (spots.items[rank].half != state->half || spots.items[rank].box != state->box))
        rank++;
    if (spots.count) {
        rank = step == SEARCH_PREVIOUS                     ? (rank + spots.count - 1) % spots.count
               : step == SEARCH_NEXT && rank < spots.count ? (rank + 1) % spots.count
                                                           : 0;
        flame_go_to(ui, spots.items[rank].half, spots.items[rank].box);
        state->column = flame_cursor_box(state)->left;
    }
    report_match(ui, rank, spots.count);
    vec_free(&spots);
}
