#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program.h"

/* In milliseconds. A signal that was sent to the whole group should not come twice, so one that is not the
 * terminal's is passed on only if the program outlives it for a moment. */
enum { TICK = 50, FORWARD_DELAY = 300, GRACE = 5000, PRESSES_APART = 3000 };

static const int watched[WATCHED_SIGNALS] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGCHLD, SIGTSTP};

static atomic_int presses, sent_signal, ending_signal;
static atomic_int wakeup = -1;

static void note_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int cause = errno;
    presses += number == SIGINT || number == SIGQUIT;
    if (number == SIGTERM || number == SIGHUP)
        ending_signal = number;
    if (number != SIGCHLD && (info->si_code != SI_KERNEL || number == SIGHUP))
        sent_signal = number;
    eventfd_write(wakeup, 1);
    errno = cause;
}

void watch_begin(struct watch *watch)
{
    if (wakeup < 0) /* it stays open, as a handler may still be running on another thread at the end */
        wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    presses = sent_signal = ending_signal = 0;
    sigset_t all;
    sigemptyset(&all);
    for (size_t i = 0; i < WATCHED_SIGNALS; i++) {
        sigaction(watched[i], NULL, &watch->previous[i]);
        struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
        if (watched[i] == SIGTSTP) /* ptui stops with the program */
            action = (struct sigaction){.sa_handler = SIG_DFL};
        if (watch->previous[i].sa_handler != SIG_IGN || watched[i] == SIGCHLD || watched[i] == SIGINT)
            sigaction(watched[i], &action, NULL);
        sigaddset(&all, watched[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &all, &watch->mask);
    watch->terminal = open("/dev/tty", O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (watch->terminal >= 0 &&
        (tcgetpgrp(watch->terminal) != getpgrp() || tcgetattr(watch->terminal, &watch->modes) != 0)) {
        close(watch->terminal);
        watch->terminal = -1;
    }
}

/* A group that is gone was the program's. One that is alive is the shell's, and ptui is in its background. */
static void restore_terminal(const struct watch *watch)
{
    const pid_t group = tcgetpgrp(watch->terminal);
    if (group != getpgrp() && (group <= 0 || kill(-group, 0) == 0 || errno != ESRCH))
        return;
    sigset_t stop, mask;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &stop, &mask);
    tcsetpgrp(watch->terminal, getpgrp());
    tcsetattr(watch->terminal, TCSADRAIN, &watch->modes);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void watch_end(struct watch *watch)
{
    if (watch->terminal >= 0) {
        restore_terminal(watch);
        close(watch->terminal);
    }
    for (size_t i = 0; i < WATCHED_SIGNALS; i++)
        sigaction(watched[i], &watch->previous[i], NULL);
    presses = 0;
    if (ending_signal)
        raise(ending_signal);
    pthread_sigmask(SIG_SETMASK, &watch->mask, NULL);
}

/* Returns whether `other`, which may be negative, can be read. */
static bool doze(int other, int milliseconds)
{
    struct pollfd sources[] = {{wakeup, POLLIN, 0}, {other, POLLIN, 0}};
    eventfd_t count = 0;
    if (poll(sources, COUNT_OF(sources), milliseconds) > 0 && sources[0].revents)
        eventfd_read(wakeup, &count);
    return sources[1].revents != 0;
}

bool watch_pause(int milliseconds)
{
    doze(-1, milliseconds);
    return !presses && !ending_signal;
}

/* Returns false at the end of the pipe. */
static bool copy_output(const struct watched_child *child)
{
    char bytes[4096];
    const ssize_t size = read(child->output, bytes, sizeof bytes);
    if (size > 0 && child->log)
        fwrite(bytes, 1, (size_t)size, child->log);
    for (ssize_t at = 0, written = 0; at < size && written >= 0; at += written)
        written = write(child->shown, bytes + at, (size_t)(size - at));
    return size > 0;
}

/* Times are by task_clock, and 0 for never. */
struct nudges {
    int64_t stop_at, kill_at, forward_at, pressed_at;
    int presses, in_a_row, forwarded;
};

static void mark_interrupt(const struct watched_child *child)
{
    if (child->interrupt_mark)
        close(open(child->interrupt_mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

/* A program may have its own use for Ctrl-C, so only insisting ends it against its will. */
static void follow_presses(const struct watched_child *child, struct nudges *nudges, int64_t now)
{
    const int fresh = presses - nudges->presses;
    if (!fresh)
        return;
    nudges->presses += fresh;
    nudges->in_a_row = fresh + (now - nudges->pressed_at < PRESSES_APART ? nudges->in_a_row : 0);
    nudges->pressed_at = now;
    mark_interrupt(child);
    if (nudges->in_a_row == 2 && child->tell)
        child->tell("The program is still running. Ctrl-C once more kills it.");
    else if (nudges->in_a_row > 2)
        kill(child->pid, SIGKILL);
}

static void nudge(const struct watched_child *child, struct nudges *nudges, struct ending *ending)
{
    const int64_t now = task_clock();
    follow_presses(child, nudges, now);
    const int sent = atomic_exchange(&sent_signal, 0);
    if (sent) {
        nudges->forwarded = sent;
        nudges->forward_at = now + FORWARD_DELAY;
        nudges->kill_at = ending_signal && !nudges->kill_at ? now + GRACE : nudges->kill_at;
    } else if (nudges->forward_at && now >= nudges->forward_at) {
        kill(child->pid, nudges->forwarded);
        nudges->forward_at = 0;
    } else if (nudges->stop_at && now >= nudges->stop_at) {
        kill(child->pid, ending->ran_out ? SIGTERM : SIGINT);
        mark_interrupt(child);
        nudges->stop_at = ending->ran_out ? 0 : now + GRACE / 2;
        nudges->kill_at = now + GRACE;
        ending->ran_out = true;
    } else if (nudges->kill_at && now >= nudges->kill_at) {
        kill(child->pid, SIGKILL);
    }
}

static int64_t nanos_in(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

struct ending watch_child(const struct watched_child *child)
{
    const int64_t started = task_clock();
    struct ending ending = {0};
    struct nudges nudges = {.stop_at = child->milliseconds ? started + child->milliseconds : 0};
    struct rusage usage = {0};
    int output = child->output ? child->output : -1;
    while (wait4(child->pid, &ending.status, WNOHANG, &usage) == 0) {
        nudge(child, &nudges, &ending);
        if (doze(output, TICK) && !copy_output(child))
            output = -1;
    }
    ending.elapsed = (task_clock() - started) * 1000000;
    while (output >= 0 && doze(output, 0) && copy_output(child))
        continue;
    ending.in_user = nanos_in(usage.ru_utime);
    ending.in_kernel = nanos_in(usage.ru_stime);
    ending.was_interrupted = presses || ending_signal;
    return ending;
}

struct ending watch_process(int64_t pid, int64_t milliseconds, const struct task *task)
{
    const int64_t started = task_clock();
    struct ending ending = {0};
    for (int64_t left = milliseconds; left > 0 && !ending.was_interrupted && program_is_running(pid);
         left = started + milliseconds - task_clock())
        ending.was_interrupted = !watch_pause(left < TICK ? (int)left : TICK) || task_cancelled(task);
    ending.elapsed = (task_clock() - started) * 1000000;
    ending.ran_out = ending.elapsed >= milliseconds * 1000000;
    return ending;
}
