/* The parts of the terminal layer. */
#ifndef PTUI_SRC_TERM_SCREEN_H
#define PTUI_SRC_TERM_SCREEN_H

#include <signal.h>
#include <stdio.h>

#include "ptui/term/term.h"

struct screen;

/* Takes over the terminal. Keys come from the controlling one if standard input is something else. */
struct screen *screen_open(struct term_options options, struct error *error);

/* Returns the terminal that keys come from. */
int screen_input_descriptor(const struct screen *screen);

/* Gives the size as ncurses last learnt it. */
void screen_size(int *height, int *width);

/* Whether a flame graph's frames get a background colour. */
bool screen_is_coloured(const struct screen *screen);

/* Sends the terminal what has changed. */
void screen_paint(struct screen *screen, const struct canvas *canvas);

/* Makes the next screen_paint send everything. */
void screen_invalidate(void);

/* Hands the terminal back, until the next screen_paint. */
void screen_release(struct screen *screen);

/* After screen_release and a stop: the modes that the terminal has now are the ones to restore. */
void screen_resume(void);

/* Asks the terminal to put `text` on the clipboard, which works over ssh too. */
void screen_copy(const char *text);

/* Restores the terminal and frees the screen. */
void screen_close(struct screen *screen);

/* A key, or the mouse events that came together, in order. It is empty for what means nothing to ptui. */
struct input_batch {
    struct event events[8];
    size_t count;
};

/* Reads without waiting. False if nothing has come. */
bool input_read(struct input_batch *batch);

/* How ncurses is to draw a style. */
struct look {
    uint32_t attributes;
    short pair;
};

/* Sets up the colour pairs, and gives each style its look. */
void theme_init(struct look looks[STYLE_COUNT], enum theme theme);

/* Saves what it takes to restore the terminal from a crash or when memory runs out, and arranges that. */
void rescue_arm(int descriptor, const char *sequence);

/* Undoes rescue_arm, if that was called. */
void rescue_disarm(void);

/* Runs the user's editor on the terminal, with `signals` as its mask. */
bool editor_run(const char *path, int32_t line, int terminal, const sigset_t *signals, struct error *error);

#endif
