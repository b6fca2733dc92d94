#include <curses.h>
#include <stdlib.h>

#include "screen.h"

enum { DEFAULT = -1 };

/* The background stays the terminal's own, so every colour is a middle tone that reads on dark and light. */
static const struct {
    short of_256, of_8;
    attr_t with_colour, without;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {DEFAULT, DEFAULT, A_NORMAL, A_NORMAL},
    [STYLE_DIM] = {244, DEFAULT, A_NORMAL, A_DIM},
    [STYLE_STRONG] = {DEFAULT, DEFAULT, A_BOLD, A_BOLD},
    [STYLE_BANNER] = {DEFAULT, DEFAULT, A_REVERSE | A_BOLD, A_REVERSE | A_BOLD},
    [STYLE_TITLE] = {32, COLOR_CYAN, A_BOLD, A_BOLD},
    [STYLE_KEY] = {32, COLOR_CYAN, A_NORMAL, A_BOLD},
    [STYLE_WARNING] = {166, COLOR_RED, A_BOLD, A_BOLD},
    [STYLE_MATCH] = {DEFAULT, DEFAULT, A_BOLD | A_UNDERLINE, A_BOLD | A_UNDERLINE},
    [STYLE_WARM] = {136, COLOR_MAGENTA, A_NORMAL, A_NORMAL},
    [STYLE_HOT] = {166, COLOR_RED, A_NORMAL, A_NORMAL},
    [STYLE_HOTTEST] = {196, COLOR_RED, A_BOLD, A_BOLD},
    [STYLE_GROWN] = {196, COLOR_RED, A_NORMAL, A_BOLD},
    [STYLE_SHRUNK] = {28, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_KEYWORD] = {134, COLOR_MAGENTA, A_NORMAL, A_BOLD},
    [STYLE_TYPE] = {31, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_STRING] = {64, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_NUMBER] = {67, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_COMMENT] = {244, DEFAULT, A_NORMAL, A_DIM},
};

static bool start_colours(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && has_colors() && start_color() == OK && use_default_colors() == OK;
}

void theme_init(struct look looks[STYLE_COUNT])
{
    const bool coloured = start_colours();
    for (int style = 0; style < STYLE_COUNT; style++) {
        /* A direct-colour terminal would take the numbers above 7 for shades of blue. */
        const int colour = !coloured ? DEFAULT : COLORS == 256 ? styles[style].of_256 : styles[style].of_8;
        const short pair = (short)(style + 1);
        if (colour != DEFAULT && init_pair(pair, (short)colour, DEFAULT) == OK)
            looks[style] = (struct look){styles[style].with_colour, pair};
        else
            looks[style] = (struct look){styles[style].without, 0};
    }
}
