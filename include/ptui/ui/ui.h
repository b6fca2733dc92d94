/* The explorer: takes events and draws on a canvas. It knows nothing of the terminal. */
#ifndef PTUI_UI_UI_H
#define PTUI_UI_UI_H

#include "ptui/analysis/views/top.h"
#include "ptui/ui/canvas.h"
#include "ptui/workspace/workspace.h"

#define CONTROL(letter) ((letter)&0x1f)

/* Below these, a key is a byte as typed. */
enum key {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x100,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_F1,
    MOUSE_CLICK,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN,
};

struct event {
    int key;
    int row, column; /* of the mouse */
};

/* What only the terminal can do. */
enum request_kind { REQUEST_NONE, REQUEST_QUIT, REQUEST_REPAINT, REQUEST_EDIT, REQUEST_COPY };

struct request {
    enum request_kind kind;
    const char *text; /* the file to edit, or what to copy; lives as long as the ui */
    int32_t line;
};

/* Outside prompts, the first key does what the second does by default. */
struct key_alias {
    int pressed, meant;
};

typedef VEC(struct key_alias) key_aliases;

struct ui_options {
    struct query query;
    enum top_key sort;
    bool unfold;
    key_aliases keys; /* must outlive the ui */
};

struct ui;

/* NULL, with an error, if the query does not fit the workspace's profile. */
struct ui *ui_create(struct workspace *workspace, const struct ui_options *options, struct error *error);

/* An event that depends on work still running waits for it, in order. */
void ui_handle(struct ui *ui, struct event event);

/* Takes in finished work, waiting up to `milliseconds` for some. Returns whether any is still running. */
bool ui_update(struct ui *ui, int milliseconds);

/* Readable when ui_update has something to take in. */
int ui_descriptor(const struct ui *ui);

/* Tells the time, in milliseconds of a steady clock. In live mode this starts a reading when one is due. */
void ui_tick(struct ui *ui, int64_t now);

/* Returns the milliseconds after which ui_tick and a new frame are needed; -1 for never. */
int ui_next_tick(const struct ui *ui);

/* Whether the sources are being read again. ui_update never waits for that. */
bool ui_is_reading(const struct ui *ui);

/* Readable when such a reading has ended; negative before the first. */
int ui_reading_descriptor(const struct ui *ui);

/* Sets the size that layout and paging go by, and starts the work for panes that this reveals. */
void ui_resize(struct ui *ui, int height, int width);

/* Draws the whole screen, at the size last given to ui_resize. */
void ui_draw(struct ui *ui, struct canvas *canvas);

/* Returns what the last events asked for, once. */
struct request ui_take_request(struct ui *ui);

/* Says that the editor has ended; `failure` is NULL if it went well. */
void ui_edited(struct ui *ui, const char *failure);

/* Cancels the ui's work and frees it, but not the workspace. NULL is ignored. */
void ui_free(struct ui *ui);

#endif
