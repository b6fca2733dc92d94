/* Waiting while a program has the terminal, and passing on the signals that are meant for it. */
#ifndef PTUI_RECORD_PROCESS_WATCH_H
#define PTUI_RECORD_PROCESS_WATCH_H

#include "ptui/base/task.h"

#include <signal.h>
#include <stdio.h>
#include <termios.h>

enum { WATCHED_SIGNALS = 6 };

/* What is to be put back afterwards. */
struct watch {
    struct sigaction previous[WATCHED_SIGNALS];
    sigset_t mask;
    int terminal; /* negative unless ptui is in its foreground */
    struct termios modes;
};

/* From now on, signals that would end ptui end only the recording. One thread may watch at a time. */
void watch_begin(struct watch *watch);

/* Leaves the terminal as it was, whatever the program did to it, and raises a signal that asked ptui to end.
 */
void watch_end(struct watch *watch);

struct ending {
    int status;                          /* as from waitpid */
    bool was_interrupted, ran_out;       /* by the user; of its time */
    int64_t elapsed, in_user, in_kernel; /* nanoseconds; the last two are known only of a child */
};

struct watched_child {
    pid_t pid;
    int64_t milliseconds;       /* after which it is interrupted; or 0 */
    const char *interrupt_mark; /* a file to create then; or NULL */
    int output;                 /* a pipe from it, to be copied to `shown` and `log`; or 0 */
    int shown;
    FILE *log;
    void (*tell)(const char *line);
};

/* Waits for the end of a child. It needs watch_begin. */
struct ending watch_child(const struct watched_child *child);

/* Waits until another's process has ended, the time is up, or the user or `task` says so. */
struct ending watch_process(int64_t pid, int64_t milliseconds, const struct task *task);

/* Sleeps briefly. False if the user has asked to stop since watch_begin. */
bool watch_pause(int milliseconds);

#endif
