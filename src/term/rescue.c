#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "screen.h"

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

/* Written once, before the handlers are set: a handler can reach nothing else. */
static struct {
    bool is_armed;
    int descriptor;
    struct termios modes;
    char sequence[256];
    size_t length;
    struct sigaction previous[COUNT_OF(faults)];
} saved;

static void restore_terminal(void)
{
    const ssize_t written = write(STDOUT_FILENO, saved.sequence, saved.length);
    (void)written;
    tcsetattr(saved.descriptor, TCSANOW, &saved.modes);
}

static void restore_handlers(void)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &saved.previous[i], NULL);
}

static void handle_fault(int signal_number)
{
    restore_terminal();
    restore_handlers();
    raise(signal_number);
}

void rescue_arm(int descriptor, const char *sequence)
{
    saved.is_armed = true;
    saved.descriptor = descriptor;
    tcgetattr(descriptor, &saved.modes);
    saved.length = strnlen(sequence, sizeof saved.sequence);
    memcpy(saved.sequence, sequence, saved.length);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &(struct sigaction){.sa_handler = handle_fault}, &saved.previous[i]);
    memory_on_exhaustion(restore_terminal);
}

void rescue_disarm(void)
{
    if (!saved.is_armed)
        return;
    saved.is_armed = false;
    memory_on_exhaustion(NULL);
    restore_handlers();
}
