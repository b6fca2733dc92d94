#include "terminal.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utmp.h>

#include "ptui/base/text.h"
#include "ptui/base/utf8.h"

/* Only a failing test waits this long. */
enum { DEADLINE_SECONDS = 60, POLL_MILLISECONDS = 20 };

static int note_property(VTermProp property, VTermValue *value, void *context)
{
    struct terminal *terminal = context;
    if (property == VTERM_PROP_ALTSCREEN)
        terminal->on_alternate_screen = value->boolean;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        terminal->cursor_visible = value->boolean;

    return 1;
}

_Noreturn static void become(const char *script)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    setenv("TERM", "xterm-256color", 1);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    _exit(127);
}

struct terminal *terminal_open(const char *script, int width, int height)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    struct terminal *terminal = memory_zeroed(1, sizeof *terminal);
    terminal->vterm = vterm_new(height, width);
    vterm_set_utf8(terminal->vterm, 1);
    terminal->screen = vterm_obtain_screen(terminal->vterm);
    vterm_screen_set_callbacks(terminal->screen, &callbacks, terminal);
    vterm_screen_enable_altscreen(terminal->screen, 1);
    vterm_screen_reset(terminal->screen, 1);

    int slave = -1;
    if (openpty(&terminal->master, &slave, NULL, NULL, NULL) != 0 ||
        tcgetattr(slave, &terminal->first_modes) != 0)
        abort();
    terminal_resize(terminal, width, height);
    terminal->child = fork();
    if (terminal->child < 0)
        abort();
    if (terminal->child == 0) {
        close(terminal->master);
        login_tty(slave);
        become(script);
    }
    close(slave);
    return terminal;
}

void terminal_type(const struct terminal *terminal, const char *bytes)
{
    if (write(terminal->master, bytes, strlen(bytes)) < 0)
        abort();
}

void terminal_resize(const struct terminal *terminal, int width, int height)
{
    vterm_set_size(terminal->vterm, height, width);
    ioctl(terminal->master, TIOCSWINSZ,
          &(struct winsize){.ws_row = (unsigned short)height, .ws_col = (unsigned short)width});
}

const char *terminal_text(struct terminal *terminal)
{
    int height = 0, width = 0;
    vterm_get_size(terminal->vterm, &height, &width);
    buffer_cut(&terminal->text, 0);
    for (VTermPos at = {0, 0}; at.row < height; at.row++) {
        VTermScreenCell cell;
        for (at.col = 0; at.col<width; at.col += cell.width> 1 ? 2 : 1) {
            vterm_screen_get_cell(terminal->screen, at, &cell);
            utf8_add(&terminal->text, cell.chars[0] ? cell.chars[0] : ' ');
            if (cell.chars[0] && cell.chars[1])
                utf8_add(&terminal->text, cell.chars[1]);
        }
        buffer_add(&terminal->text, "\n");
    }
    return buffer_text(&terminal->text);
}

static bool receive(struct terminal *terminal, int milliseconds)
{
    char bytes[65536];
    struct pollfd source = {terminal->master, POLLIN, 0};
    const ssize_t got = poll(&source, 1, milliseconds) > 0 ? read(terminal->master, bytes, sizeof bytes) : 0;
    if (got <= 0)
        return false;
    buffer_add_bytes(&terminal->received, bytes, (size_t)got);
    vterm_input_write(terminal->vterm, bytes, (size_t)got);
    /* libvterm 0.1 sees only the first of several modes in a sequence, and the mouse's is the second. */
    const char *end = terminal->received.bytes + terminal->received.length;
    const size_t fresh = (size_t)got + strlen("1000");
    for (const char *at = end - (fresh < terminal->received.length ? fresh : terminal->received.length);
         at < end; at++)
        if (text_starts(at, "1000h") || text_starts(at, "1000l"))
            terminal->reports_mouse = at[strlen("1000")] == 'h';
    return true;
}

static bool await_text(struct terminal *terminal, const char *text, bool shown)
{
    for (const time_t deadline = time(NULL) + DEADLINE_SECONDS; time(NULL) < deadline;
         receive(terminal, POLL_MILLISECONDS))
        if ((strstr(terminal_text(terminal), text) != NULL) == shown)
            return true;
    fprintf(stderr, "the screen never %s \"%s\":\n%s", shown ? "showed" : "lost", text,
            terminal_text(terminal));
    return false;
}

bool terminal_shows(struct terminal *terminal, const char *text)
{
    return await_text(terminal, text, true);
}

bool terminal_loses(struct terminal *terminal, const char *text)
{
    return await_text(terminal, text, false);
}

bool terminal_is_restored(const struct terminal *terminal)
{
    struct termios modes;
    const struct termios *first = &terminal->first_modes;
    return tcgetattr(terminal->master, &modes) == 0 && modes.c_lflag == first->c_lflag &&
           modes.c_iflag == first->c_iflag && modes.c_oflag == first->c_oflag &&
           !terminal->on_alternate_screen && !terminal->reports_mouse && terminal->cursor_visible;
}

int terminal_wait(struct terminal *terminal)
{
    for (const time_t deadline = time(NULL) + DEADLINE_SECONDS; time(NULL) < deadline;
         receive(terminal, POLL_MILLISECONDS)) {
        int status = 0;
        struct rusage usage;
        if (wait4(terminal->child, &status, WNOHANG, &usage) == terminal->child) {
            while (receive(terminal, 0))
                continue;
            terminal->child = 0;
            terminal->peak_kib = usage.ru_maxrss;
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }
    return -1;
}

void terminal_hang_up(struct terminal *terminal)
{
    if (terminal->master >= 0)
        close(terminal->master);
    terminal->master = -1;
}

void terminal_close(struct terminal *terminal)
{
    terminal_hang_up(terminal);
    if (terminal->child > 0) {
        kill(terminal->child, SIGKILL);
        waitpid(terminal->child, NULL, 0);
    }
    vterm_free(terminal->vterm);
    buffer_free(&terminal->received);
    buffer_free(&terminal->text);
    free(terminal);
}
