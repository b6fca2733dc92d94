#include <curses.h>
#include <string.h>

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

/* ncurses gives one KEY_MOUSE for the events that came together, and then those events, the newest first. */
static void read_mouse(struct input_batch *batch)
{
    static const struct {
        mmask_t state;
        int key;
    } kinds[] = {{BUTTON1_PRESSED, MOUSE_CLICK},
                 {BUTTON1_RELEASED, MOUSE_RELEASE},
                 {BUTTON4_PRESSED, MOUSE_WHEEL_UP},
                 {BUTTON5_PRESSED, MOUSE_WHEEL_DOWN},
                 {REPORT_MOUSE_POSITION, MOUSE_DRAG}};
    MEVENT mouse;
    for (size_t taken = 0; taken < COUNT_OF(batch->events) && getmouse(&mouse) == OK; taken++) {
        size_t i = 0;
        while (i < COUNT_OF(kinds) && !(mouse.bstate & kinds[i].state))
            i++;
        if (i == COUNT_OF(kinds))
            continue;
        memmove(batch->events + 1, batch->events, batch->count++ * sizeof *batch->events);
        batch->events[0] = (struct event){kinds[i].key, mouse.y, mouse.x};
    }
}

/* Reads a sequence that terminfo does not list, whose bytes would otherwise act as keys. TERM often
 * differs from the real terminal in just these. */
static bool read_escape(struct event *event)
{
    static const struct {
        int final, key;
    } finals[] = {{'A', PRESS_UP},   {'B', PRESS_DOWN}, {'C', PRESS_RIGHT},   {'D', PRESS_LEFT},
                  {'H', PRESS_HOME}, {'F', PRESS_END},  {'Z', PRESS_BACK_TAB}};
    int code = getch();
    if (code != '[' && code != 'O') {
        if (code != ERR)
            ungetch(code);
        return true;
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
            return true;
        }
    }
    return false;
}

/* False if the key means nothing to ptui. */
static bool read_key(int code, struct event *event)
{
    *event = (struct event){.key = code};
    if (code == PRESS_ESCAPE)
        return read_escape(event);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].code == code) {
            event->key = keys[i].key;
            return true;
        }
    }
    return code > 0 && code <= UINT8_MAX;
}

bool input_read(struct input_batch *batch)
{
    const int code = getch();
    batch->count = 0;
    if (code == KEY_MOUSE)
        read_mouse(batch);
    else if (code != ERR)
        batch->count = read_key(code, &batch->events[0]);
    return code != ERR;
}
