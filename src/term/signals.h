/* Signals and job control. They are caught only while the screen holds the terminal, so that a ptui that
 * is stopped or in the background ends on them as any program does. */
#ifndef PTUI_SRC_TERM_SIGNALS_H
#define PTUI_SRC_TERM_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

enum { SIGNALS_CAUGHT = 6 };

struct signals {
    sigset_t usual; /* the mask that lets them in */
    struct sigaction previous[SIGNALS_CAUGHT];
};

/* Blocks and catches the signals that end, stop and continue a program. */
void signals_take(struct signals *signals);

/* Undoes signals_take. If a signal to end has come, it takes effect now. */
void signals_give_back(const struct signals *signals);

/* Whether a signal to end has come. */
bool signals_ending(void);

enum pause {
    PAUSE_NONE,
    PAUSE_ASKED,   /* by Ctrl-Z */
    PAUSE_IMPOSED, /* ptui was stopped without warning, or has lost the terminal to another job */
};

/* Returns what has happened since the last call. */
enum pause signals_take_pause(void);

/* True too where the terminal has no job control over ptui. */
bool signals_in_foreground(void);

/* Stays stopped until ptui is in the foreground. False if no shell is left to put it there. */
bool signals_await_foreground(void);

#endif
