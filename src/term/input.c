#include <curses.h>

#include "screen.h"

static const struct {
    int code, key;
} keys[] = {
    {'\r', PRESS_ENTER},        {KEY_ENTER, PRESS_ENTER},
    {'\b', PRESS_BACKSPACE},    {KEY_BACKSPACE, PRESS_BACKSPACE},
    {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},
    {KEY_LEFT, PRESS_LEFT},     {KEY_RIGHT, PRESS_RIGHT},
    {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
    {KEY_HOME, PRESS_HOME},     {KEY_END, PRESS_END},
    {KEY_DC, PRESS_DELETE},     {KEY_BTAB, PRESS_BACK_TAB},
    {KEY_F(1), PRESS_F1},
};

static enum input read_mouse(struct event *event)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK || !(mouse.bstate & (BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED)))
        return INPUT_OTHER;
    const int key = mouse.bstate & BUTTON1_PRESSED   ? MOUSE_CLICK
                    : mouse.bstate & BUTTON4_PRESSED ? MOUSE_WHEEL_UP
                                                     : MOUSE_WHEEL_DOWN;
    *event = (struct event){key, mouse.y, mouse.x};
    return INPUT_EVENT;
}

/* Reads a sequence that terminfo does not list, whose bytes would otherwise act as keys. TERM often
 * differs from the real terminal in just these. */
static enum input read_escape(struct event *event)
{
    static const struct {
        int final, key;
    } finals[] = {{'A', PRESS_UP},   {'B', PRESS_DOWN}, {'C', PRESS_RIGHT},   {'D', PRESS_LEFT},
                  {'H', PRESS_HOME}, {'F', PRESS_END},  {'Z', PRESS_BACK_TAB}};
    int code = getch();
    if (code != '[' && code != 'O') {
        if (code != ERR)
            ungetch(code);
        return INPUT_EVENT;
    }
    code = getch();
    const int first = code;
    int length = 1;
    for (; code >= ' ' && code < '@'; length++)
        code = getch();
    const bool is_numbered = code == '~' && length == 2;
    if (is_numbered && (first == '1' || first == '7'))
        code = 'H';
    else if (is_numbered && (first == '4' || first == '8'))
        code = 'F';
    for (size_t i = 0; i < COUNT_OF(finals); i++) {
        if (code == finals[i].final) {
            event->key = finals[i].key;
            return INPUT_EVENT;
        }
    }
    return INPUT_OTHER;
}

enum input input_read(struct event *event)
{
    const int code = getch();
    *event = (struct event){.key = code};
    if (code == ERR)
        return INPUT_NONE;
    if (code == KEY_MOUSE)
        return read_mouse(event);
    if (code == PRESS_ESCAPE)
        return read_escape(event);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].code == code) {
            event->key = keys[i].key;
            return INPUT_EVENT;
        }
    }
    return code > 0 && code <= UINT8_MAX ? INPUT_EVENT : INPUT_OTHER;
}
