/* What passes between the terminal and the explorer: keys and clicks in, requests out. */
#ifndef PTUI_UI_INPUT_KEYS_H
#define PTUI_UI_INPUT_KEYS_H

#include <stdbool.h>
#include <stdint.h>

#include "ptui/base/vec.h"

#define CONTROL(letter) ((letter)&0x1f)

/* Below these, a key is a byte as typed. */
enum key {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x100,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_F1,
    MOUSE_CLICK,
    MOUSE_DRAG,
    MOUSE_RELEASE,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN,
};

struct event {
    int key;
    int row, column; /* of the mouse */
};

/* What only the terminal can do. */
enum request_kind { REQUEST_NONE, REQUEST_QUIT, REQUEST_REPAINT, REQUEST_EDIT, REQUEST_COPY, REQUEST_RECORD };

struct request {
    enum request_kind kind;
    const char *text; /* the file to edit, or what to copy; lives as long as the session */
    int32_t line;
};

/* Outside prompts, the first key does what the second does by default. */
struct key_alias {
    int pressed, meant;
};

typedef VEC(struct key_alias) key_aliases;

#endif
