#include "screen.h"

#include <curses.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "signals.h"

/* Long enough for the rest of a key's sequence to arrive over ssh, short enough not to be felt. */
enum { ESCAPE_MILLISECONDS = 40 };

/* ncurses asks for presses and releases only. These add the motion while a button is down. */
#define DRAGS_ON "\x1b[?1002h"
#define DRAGS_OFF "\x1b[?1002l"

struct screen {
    bool has_mouse, reports_drags;
    SCREEN *curses;
    FILE *input;
    struct termios modes; /* as the screen sets them */
    struct look looks[STYLE_COUNT];
};

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value && (intptr_t)value != -1 ? value : "";
}

static bool start_curses(struct screen *screen, struct error *error)
{
    const char *name = getenv("TERM");
    /* Where the terminal knows its size, a stale LINES or COLUMNS must not pin it. */
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
        unsetenv("LINES");
        unsetenv("COLUMNS");
    }
    /* A server seldom has the entry of the newest terminals, and they all understand xterm.
     * setupterm asks first, since a newterm that fails leaks. */
    int status = 0;
    const bool is_known = setupterm(NULL, STDOUT_FILENO, &status) == OK;
    if (is_known)
        del_curterm(cur_term);
    if (name && *name)
        screen->curses = newterm(is_known ? name : "xterm-256color", stdout, screen->input);
    if (screen->curses && *capability("cup"))
        return true;
    return error_set(
        error, "this terminal (TERM=%s) cannot show the screen: set TERM, or ask for a report such as --top",
        name ? name : "");
}

static void arm_rescue(const struct screen *screen)
{
    struct buffer sequence = {0};
    if (screen->has_mouse)
        buffer_add(&sequence, DRAGS_OFF "\x1b[?1006;1000l");
    static const char *const resets[] = {"sgr0", "rmkx", "rmcup", "cnorm"};
    for (size_t i = 0; i < COUNT_OF(resets); i++)
        if (!strstr(capability(resets[i]), "$<")) /* padding is for tputs, which a handler cannot call */
            buffer_add(&sequence, capability(resets[i]));
    rescue_arm(fileno(screen->input), buffer_text(&sequence));
    buffer_free(&sequence);
}

struct screen *screen_open(struct term_options options, struct error *error)
{
    struct screen *screen = memory_zeroed(1, sizeof *screen);
    screen->input = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r+e");
    if (!screen->input)
        error_format(error, false, "no terminal to read keys from (%s): ask for a report such as --top",
                     strerror(errno));
    if (!screen->input || !start_curses(screen, error)) {
        screen_close(screen);
        return NULL;
    }
    reset_shell_mode(); /* newterm has begun to change the modes that a rescue must restore */
    screen->has_mouse = options.mouse && *capability("kmous");
    arm_rescue(screen);
    reset_prog_mode();
    cbreak();
    noecho();
    nonl();
    tcgetattr(STDOUT_FILENO, &screen->modes);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    idlok(stdscr, TRUE);
    typeahead(-1);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_MILLISECONDS);
    if (options.mouse) {
        mouseinterval(0);
        mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED |
                      REPORT_MOUSE_POSITION,
                  NULL);
    }
    theme_init(screen->looks, options.theme);
    return screen;
}

int screen_input_descriptor(const struct screen *screen)
{
    return fileno(screen->input);
}

void screen_size(int *height, int *width)
{
    *height = getmaxy(stdscr);
    *width = getmaxx(stdscr);
}

bool screen_is_coloured(const struct screen *screen)
{
    return screen->looks[STYLE_FRAME].pair != 0;
}

static void paint_cell(const struct screen *screen, const struct cell *cell, int row, int column)
{
    struct look look = screen->looks[cell->style];
    if (cell->highlight == HIGHLIGHT_FOCUSED)
        look = (struct look){A_REVERSE | (cell->style == STYLE_MATCH ? A_UNDERLINE | A_BOLD : A_NORMAL), 0};
    else if (cell->highlight == HIGHLIGHT_FOLLOWING)
        look.attributes |= A_BOLD;
    const wchar_t text[] = {(wchar_t)cell->character, (wchar_t)cell->marks[0], (wchar_t)cell->marks[1], 0};
    cchar_t painted;
    if (setcchar(&painted, text, look.attributes, look.pair, NULL) == OK)
        mvadd_wch(row, column, &painted);
}

static void report_drags(struct screen *screen, bool wanted)
{
    if (!screen->has_mouse || screen->reports_drags == wanted)
        return;
    fputs(wanted ? DRAGS_ON : DRAGS_OFF, stdout);
    fflush(stdout);
    screen->reports_drags = wanted;
}

void screen_paint(struct screen *screen, const struct canvas *canvas)
{
    erase();
    for (int row = 0; row < canvas->height; row++)
        for (int column = 0; column < canvas->width; column++)
            if (canvas_cell(canvas, row, column)->character)
                paint_cell(screen, canvas_cell(canvas, row, column), row, column);
    const bool has_caret = canvas->caret_row >= 0;
    move(has_caret ? canvas->caret_row : 0, has_caret ? canvas->caret_column : 0);
    leaveok(stdscr, !has_caret);
    refresh();
    curs_set(has_caret);
    report_drags(screen, true); /* after refresh, which may have turned the plain mode on again */
}

void screen_invalidate(void)
{
    clearok(curscr, TRUE);
}

static bool has_own_modes(const struct screen *screen)
{
    struct termios modes;
    return tcgetattr(STDOUT_FILENO, &modes) == 0 && modes.c_lflag == screen->modes.c_lflag &&
           modes.c_iflag == screen->modes.c_iflag && modes.c_oflag == screen->modes.c_oflag;
}

void screen_resume(void)
{
    def_shell_mode();
    screen_invalidate();
}

void screen_release(struct screen *screen)
{
    if (isendwin())
        return;
    /* A shell that has taken the terminal and set its own modes keeps them. */
    if (!signals_in_foreground() && !has_own_modes(screen))
        def_shell_mode();
    report_drags(screen, false);
    endwin();
    /* Some emulators hide the cursor again as they leave the alternate screen. */
    putp(capability("cnorm"));
    fflush(stdout);
}

void screen_copy(const char *text)
{
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("\x1b]52;c;", stdout);
    for (size_t left = strlen(text), taken; left; left -= taken, text += taken) {
        unsigned char bytes[3] = {0};
        taken = left < sizeof bytes ? left : sizeof bytes;
        memcpy(bytes, text, taken);
        const unsigned group = (unsigned)bytes[0] << 16 | (unsigned)bytes[1] << 8 | bytes[2];
        for (size_t i = 0; i < 4; i++)
            putchar(i <= taken ? base64[group >> (18 - 6 * i) & 63] : '=');
    }
    putchar('\a');
    fflush(stdout);
}

void screen_close(struct screen *screen)
{
    if (screen->curses) {
        screen_release(screen);
        rescue_disarm();
        delscreen(screen->curses);
    }
    if (screen->input && screen->input != stdin)
        fclose(screen->input);
    free(screen);
}
