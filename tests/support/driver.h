/* The explorer, driven in process. */
#ifndef PTUI_TESTS_SUPPORT_DRIVER_H
#define PTUI_TESTS_SUPPORT_DRIVER_H

#include "ptui/cli/options.h"
#include "ptui/ui/ui.h"
#include "shell.h"

struct driver {
    struct buffer words;
    VEC(char *) arguments;
    struct command command;
    struct session *session;
    struct ui *ui;
    struct canvas canvas;
    struct buffer screen;
    struct request request; /* the last that there was */
};

/* `arguments` are ptui's, between spaces. */
struct driver *driver_open(const char *arguments, int width, int height);

/* Types `keys` all at once, lets the work finish and returns the screen. \n is Enter, \x1b is Esc. */
const char *driver_type(struct driver *driver, const char *keys);

const char *driver_send(struct driver *driver, struct event event);

/* Waits until the sources have been read again, if that is under way, and returns the screen. */
const char *driver_finish_reading(struct driver *driver);

/* Returns the row that has the focused cursor, valid until the next call. */
const char *driver_cursor_row(struct driver *driver);

/* Compares the screen with tests/screens/NAME.txt. With PTUI_UPDATE_SCREENS set, writes that instead. */
void assert_screen(struct driver *driver, const char *name);

void driver_close(struct driver *driver);

#endif
