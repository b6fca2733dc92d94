#include <curses.h>
#include <stdlib.h>

#include "screen.h"

enum { DEFAULT = -1 };

/* The background stays the terminal's own, so every colour is a middle tone that reads on dark and light. */
static const struct {
    short of_256, of_8;
    attr_t with_colour, without;
} styles[STYLE_FRAME] = {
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
    [STYLE_BAR] = {67, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_BAR_SELECTED] = {208, COLOR_RED, A_NORMAL, A_NORMAL},
    [STYLE_BAR_OUTSIDE] = {242, COLOR_BLUE, A_NORMAL, A_DIM},
    [STYLE_BAR_SELECTED_OUTSIDE] = {137, COLOR_MAGENTA, A_NORMAL, A_DIM},
    [STYLE_BAR_SPLIT] = {208, COLOR_RED, A_NORMAL, A_NORMAL},
};

/* A flame graph's frames have both colours of their own. These go by tone: the user's code is warm. */
static const struct {
    short shades[2], of_8;
} tones[(STYLE_FRAME_LAST + 1 - STYLE_FRAME) / 2] = {
    {{214, 215}, COLOR_YELLOW}, {{220, 221}, COLOR_YELLOW}, {{209, 216}, COLOR_YELLOW},
    {{208, 215}, COLOR_YELLOW}, {{110, 153}, COLOR_GREEN},  {{108, 151}, COLOR_GREEN},
    {{146, 147}, COLOR_GREEN},  {{109, 116}, COLOR_GREEN},  {{247, 249}, COLOR_WHITE},
    {{251, 252}, COLOR_WHITE},  {{224, 225}, COLOR_WHITE},  {{217, 218}, COLOR_RED},
    {{203, 204}, COLOR_RED},    {{189, 195}, COLOR_WHITE},  {{117, 111}, COLOR_CYAN},
    {{33, 39}, COLOR_CYAN},
};

struct frame_look {
    short ink_of_256, of_256, ink_of_8, of_8;
    attr_t with_colour, without;
};

static struct frame_look frame_look_of(int style)
{
    enum { BLACK = 16, WHITE = 231 };
    if (style == STYLE_FRAME_ABOVE)
        return (struct frame_look){252, 239, DEFAULT, DEFAULT, A_NORMAL, A_DIM};
    if (style == STYLE_FRAME_MATCH)
        return (struct frame_look){WHITE, 163, COLOR_WHITE, COLOR_MAGENTA, A_BOLD, A_BOLD | A_UNDERLINE};
    if (style == STYLE_FRAME_HOLDS_MATCH)
        return (struct frame_look){200, DEFAULT, COLOR_MAGENTA, DEFAULT, A_NORMAL, A_NORMAL};
    if (style == STYLE_FRAME_CURSOR)
        return (struct frame_look){WHITE, 20, COLOR_WHITE, COLOR_BLUE, A_BOLD, A_REVERSE};
    const int tone = (style - STYLE_FRAME) / 2;
    return (struct frame_look){BLACK,       tones[tone].shades[(style - STYLE_FRAME) % 2],
                               COLOR_BLACK, tones[tone].of_8,
                               A_NORMAL,    tones[tone].of_8 == COLOR_YELLOW ? A_BOLD : A_NORMAL};
}

static void init_frames(struct look looks[STYLE_COUNT], bool coloured, bool is_rich)
{
    for (int style = STYLE_FRAME; style < STYLE_COUNT; style++) {
        const struct frame_look look = frame_look_of(style);
        const short pair = (short)(style + 1);
        if (coloured && (is_rich ? init_pair(pair, look.ink_of_256, look.of_256)
                                 : init_pair(pair, look.ink_of_8, look.of_8)) == OK)
            looks[style] = (struct look){look.with_colour, pair};
        else
            looks[style] = (struct look){look.without, 0};
    }
}

static bool start_colours(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && has_colors() && start_color() == OK && use_default_colors() == OK;
}

void theme_init(struct look looks[STYLE_COUNT], enum theme theme)
{
    const bool coloured = theme != THEME_MONO && start_colours();
    /* A direct-colour terminal would take the numbers above 7 for shades of blue. */
    const bool is_rich = theme == THEME_RICH && COLORS == 256;
    init_frames(looks, coloured && COLOR_PAIRS > STYLE_COUNT, is_rich);
    for (int style = 0; style < STYLE_FRAME; style++) {
        const int colour = !coloured ? DEFAULT : is_rich ? styles[style].of_256 : styles[style].of_8;
        const short pair = (short)(style + 1);
        const int bar = is_rich ? styles[STYLE_BAR].of_256 : styles[STYLE_BAR].of_8;
        if (colour != DEFAULT &&
            init_pair(pair, (short)colour, (short)(style == STYLE_BAR_SPLIT ? bar : DEFAULT)) == OK)
            looks[style] = (struct look){styles[style].with_colour, pair};
        else
            looks[style] = (struct look){styles[style].without, 0};
    }
}
