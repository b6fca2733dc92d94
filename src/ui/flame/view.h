/* The flame pane's state, shared by its behaviour and its drawing. */
#ifndef PTUI_SRC_UI_FLAME_VIEW_H
#define PTUI_SRC_UI_FLAME_VIEW_H

#include "ptui/analysis/tree/flame.h"
#include "ptui/base/idmap.h"
#include "ui/state/navigation.h"

/* Only a sandwich has the second, its callers. The root that they share is drawn from the first. */
enum { MAIN_HALF, CALLERS_HALF, HALVES };

struct flame_half {
    struct flame *flame;
    struct flame_matches matches;
    struct flame_span zoom;
    flame_boxes boxes;
};

/* The last frame of a path, by name. */
struct trail_step {
    struct place place;
    const char *label;
    uint32_t before; /* the trail that leads here */
};

struct flame_subject {
    struct result *result;
    struct tree_shape shape;
    const char *search;
};

struct flame_state {
    bool unfolded, root_at_bottom;
    struct flame_subject shown; /* holds its result */
    struct flame_subject asked; /* of the last job */
    struct place asked_centre;
    struct flame_half halves[HALVES];
    int width; /* that the boxes are for */

    VEC(struct trail_step) steps; /* a trail is an index here, plus one; 0 is the root */
    struct idmap trails;

    /* The position, as found in these flames. */
    bool is_placed;
    struct flame_position placed;
    unsigned half;
    uint32_t frame, box; /* the cursor's; the frame can be inside a box of thin ones */
    int column;          /* that moving up and down keeps to */

    struct list list; /* of rows, from the root's side */
    struct position search_origin;
    bool seeks_match; /* once the search has run */
};

/* Whether the flames that are shown are a function's callers and callees. */
static inline bool flame_is_sandwich(const struct flame_state *state)
{
    return state->halves[CALLERS_HALF].flame;
}

/* Returns the box under the cursor, or NULL. */
static inline const struct flame_box *flame_cursor_box(const struct flame_state *state)
{
    const flame_boxes *boxes = &state->halves[state->half].boxes;
    return state->box < boxes->count ? &boxes->items[state->box] : NULL;
}

/* Whether the cursor is on a box of thin frames as a whole, and not on one frame. */
static inline bool flame_cursor_is_run(const struct flame_state *state)
{
    return state->placed.cursor.run > 1 && flame_cursor_box(state)->span.run > 1;
}

/* flame_places.c */

/* Returns the row of the list that a box is in. */
size_t flame_row_of(const struct flame_state *state, unsigned half, const struct flame_box *box);

/* Lays the boxes out for `width` columns, and finds the cursor among them. */
void flame_fit(struct flame_state *state, int width);

/* Brings the zoom and the cursor to where the position, or else the selection, says. */
void flame_follow(struct ui *ui);

/* Moves the cursor to a box, and the selection with it. */
void flame_go_to(struct ui *ui, unsigned half, uint32_t box);

/* flame_moves.c */

/* Carries out a moving action; false if it is none. */
bool flame_move(struct ui *ui, enum action action);

/* Moves to the box at a column of a row of the list; false if there is none. */
bool flame_point(struct ui *ui, size_t row, int column);

/* Takes a step of the search among the boxes, the largest first, and says how it went. */
void flame_go_to_match(struct ui *ui, enum search_step step);

/* flame_draw.c and flame_explain.c */

/* The operations of a pane. */
void flame_draw(struct ui *ui, struct area area);
void flame_title(const struct ui *ui, struct buffer *out);
void flame_explain(const struct ui *ui, struct buffer *out);

/* Adds the matches' value and share, or their change. */
void flame_describe_matches(struct buffer *out, const struct flame_state *state);

#endif
