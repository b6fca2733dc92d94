#include "signals.h"

#include <errno.h>
#include <termios.h>
#include <unistd.h>

/* ncurses leaves a signal alone that has a handler. Its own for SIGTSTP takes the terminal back as soon as
 * ptui continues, and so stops again in the background before SIGTERM is seen. */
static const int caught[SIGNALS_CAUGHT] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT};

static volatile sig_atomic_t ending_signal, is_asked_to_stop, has_continued;

static void note_signal(int signal_number)
{
    if (signal_number == SIGTSTP)
        is_asked_to_stop = true;
    else if (signal_number == SIGCONT)
        has_continued = true;
    else
        ending_signal = signal_number;
}

void signals_take(struct signals *signals)
{
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    /* Otherwise, touching the terminal from the background would stop ptui with the others blocked. */
    sigaddset(&held, SIGTTIN);
    sigaddset(&held, SIGTTOU);
    for (size_t i = 0; i < SIGNALS_CAUGHT; i++)
        sigaddset(&held, caught[i]);
    pthread_sigmask(SIG_BLOCK, &held, &signals->usual);
    for (size_t i = 0; i < SIGNALS_CAUGHT; i++) {
        sigaction(caught[i], &(struct sigaction){.sa_handler = note_signal}, &signals->previous[i]);
        if (caught[i] == SIGTSTP && signals->previous[i].sa_handler == SIG_IGN)
            sigaction(caught[i], &signals->previous[i], NULL);
    }
}

void signals_give_back(const struct signals *signals)
{
    for (size_t i = 0; i < SIGNALS_CAUGHT; i++)
        sigaction(caught[i], &signals->previous[i], NULL);
    if (ending_signal)
        raise(ending_signal);
    pthread_sigmask(SIG_SETMASK, &signals->usual, NULL);
}

bool signals_ending(void)
{
    return ending_signal != 0;
}

enum pause signals_take_pause(void)
{
    const enum pause pause = is_asked_to_stop                            ? PAUSE_ASKED
                             : has_continued || !signals_in_foreground() ? PAUSE_IMPOSED
                                                                         : PAUSE_NONE;
    is_asked_to_stop = has_continued = false;
    return pause;
}

bool signals_in_foreground(void)
{
    const pid_t group = tcgetpgrp(STDOUT_FILENO);
    return group <= 0 || group == getpgrp();
}

bool signals_await_foreground(void)
{
    struct sigaction previous;
    sigset_t stop, mask;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTTOU);
    sigaction(SIGTTOU, &(struct sigaction){.sa_handler = SIG_DFL}, &previous);
    pthread_sigmask(SIG_UNBLOCK, &stop, &mask);
    /* tcdrain changes nothing, but the kernel stops a background job that calls it. */
    while (!signals_in_foreground() && (tcdrain(STDOUT_FILENO) == 0 || errno == EINTR))
        continue;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    sigaction(SIGTTOU, &previous, NULL);
    return signals_in_foreground();
}
