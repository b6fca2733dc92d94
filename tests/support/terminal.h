/* A real pseudo-terminal, with libvterm as the emulator at its far end. */
#ifndef PTUI_TESTS_SUPPORT_TERMINAL_H
#define PTUI_TESTS_SUPPORT_TERMINAL_H

#include <stdbool.h>
#include <sys/types.h>
#include <termios.h>
#include <vterm.h>

#include "ptui/base/buffer.h"

struct terminal {
    pid_t child;
    int master;
    VTerm *vterm;
    VTermScreen *screen;
    bool on_alternate_screen, reports_mouse, cursor_visible;
    struct termios first_modes;
    struct buffer received, text;
    long peak_kib; /* of the child, once it has ended */
};

/* Runs `script` in sh, as the session leader of a new terminal. */
struct terminal *terminal_open(const char *script, int width, int height);

void terminal_type(const struct terminal *terminal, const char *bytes);
void terminal_resize(const struct terminal *terminal, int width, int height);

/* Returns the screen, a line for each row. */
const char *terminal_text(struct terminal *terminal);

/* Reads until the screen shows `text`. If it never does, prints the screen and returns false. */
bool terminal_shows(struct terminal *terminal, const char *text);

/* Reads until the screen no longer shows `text`, likewise. */
bool terminal_loses(struct terminal *terminal, const char *text);

/* Whether the modes, the screen, the cursor and the mouse are as they were at the start. */
bool terminal_is_restored(const struct terminal *terminal);

/* Reads until the child ends. Returns its status as a shell gives it, or -1 if it does not end. */
int terminal_wait(struct terminal *terminal);

/* Takes the terminal away, as a dropped connection does. */
void terminal_hang_up(struct terminal *terminal);

void terminal_close(struct terminal *terminal);

#endif
