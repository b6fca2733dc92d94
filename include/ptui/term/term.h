/* The terminal: keys in, canvas out. Only this folder knows ncurses. */
#ifndef PTUI_TERM_TERM_H
#define PTUI_TERM_TERM_H

#include "ptui/ui/ui.h"

enum theme {
    THEME_RICH,  /* 256 colours, where the terminal has them */
    THEME_BASIC, /* the terminal's own eight */
    THEME_MONO,
};

struct term_options {
    bool mouse, utf8;
    enum theme theme;
};

/* Runs the explorer until the user quits or the terminal is lost. Whatever ends it, the terminal is left
 * as it was found; a signal that ends it is raised again then. */
bool term_run(struct ui *ui, struct term_options options, struct error *error);

#endif
