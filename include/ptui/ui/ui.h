/* The explorer: takes events and draws on a canvas. It knows nothing of the terminal. */
#ifndef PTUI_UI_UI_H
#define PTUI_UI_UI_H

#include "ptui/analysis/views/top.h"
#include "ptui/ui/input/keys.h"
#include "ptui/ui/widgets/canvas.h"
#include "ptui/workspace/session/session.h"

struct ui_options {
    struct query query;
    enum top_key sort;
    bool chose_sort, unfold;
    key_aliases keys; /* must outlive the ui */
};

struct ui;

/* Starts the session, which must be loaded. NULL, with an error, if the query does not fit its profile. */
struct ui *ui_create(struct session *session, const struct ui_options *options, struct error *error);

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

/* Serves REQUEST_RECORD, for which the terminal must have been handed back. */
void ui_record(struct ui *ui);

/* Cancels the ui's work and frees it, but not the session. NULL is ignored. */
void ui_free(struct ui *ui);

#endif
