/* A cursor in a scrolling list of rows. */
#ifndef PTUI_SRC_UI_WIDGETS_LIST_H
#define PTUI_SRC_UI_WIDGETS_LIST_H

#include "ptui/ui/input/actions.h"

enum { SIDEWAYS_STEP = 8 /* columns */ };

enum search_step { SEARCH_BEGIN, SEARCH_TYPED, SEARCH_NEXT, SEARCH_PREVIOUS, SEARCH_CANCEL };

struct list {
    size_t count, cursor, first; /* `first` is the top row on the screen */
    size_t search_origin;
    int height; /* as last drawn */
    int shift;  /* columns scrolled sideways */
};

/* Carries out a moving action; false if it is none. */
bool list_move(struct list *list, enum action action);

/* Scrolls just enough to show the cursor, with a little around it, in `height` rows. */
void list_frame(struct list *list, int height);

/* Moves the cursor, to the middle of the screen if it would be out of sight. */
void list_jump(struct list *list, size_t row);

/* Moves the cursor to the row at `offset` from the top of the screen; false if there is none. */
bool list_click(struct list *list, int offset);

/* Takes a step of a search, round the list's end. False if no row matches. */
bool list_search(struct list *list, enum search_step step, bool (*matches)(const void *context, size_t row),
                 const void *context);

#endif
