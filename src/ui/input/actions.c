#include "ptui/ui/input/actions.h"

static const struct binding top[] = {
    {ACTION_ENTER, {PRESS_ENTER}, "open the source", "source"},
    {ACTION_CALLER_GRAPH, {'C'}, "caller graph: each function, opened in place to its callers", "callers"},
    {ACTION_SORT, {'s'}, "sort by the next column", "sort"},
    {ACTION_REVERSE, {'S'}, "reverse the order", NULL},
    {ACTION_ALL_METRICS, {'A'}, "all metrics side by side, or one again", "all metrics"},
    {ACTION_MEASURE, {'c'}, "switch between flat and cum", NULL},
    {ACTION_ASSEMBLY, {'a'}, "open the assembly", NULL},
};

static const struct binding source[] = {
    {ACTION_ENTER, {PRESS_ENTER}, "go into the function that the line calls, or follow a jump", "callee"},
    {ACTION_NEXT_HOT, {']'}, "next hot line, then the next file if there are several", "hot line"},
    {ACTION_PREVIOUS_HOT, {'['}, "previous hot line", NULL},
    {ACTION_ASSEMBLY, {'a'}, "switch between source and assembly", "assembly"},
    {ACTION_EDIT, {'e'}, "open $VISUAL or $EDITOR at the line", "edit"},
    {ACTION_LOCATE, {'L'}, "give a directory in which to look for source", "locate"},
};

static const struct binding tree[] = {
    {ACTION_OPEN, {PRESS_RIGHT, 'l'}, "open the row", "open"},
    {ACTION_CLOSE, {PRESS_LEFT, 'h'}, "close the row, or go to its parent", NULL},
    {ACTION_TOGGLE, {' '}, "open or close the row", NULL},
    {ACTION_HOT_PATH, {'*'}, "open the heaviest path below the row", "hot path"},
    {ACTION_DIRECTION, {'c'}, "switch between callees and callers", "callers/callees"},
    {ACTION_WHOLE, {'A'}, "switch between one function and the whole program", "all"},
    {ACTION_CALLER_GRAPH, {'C'}, "caller graph: each function, opened in place to its callers", NULL},
    {ACTION_ENTER, {PRESS_ENTER}, "make the row the root", "re-root"},
    {ACTION_UNFOLD, {'R'}, "unfold recursion call by call, or collapse it again", "unfold"},
};

static const struct binding flame[] = {
    {ACTION_LEFT, {PRESS_LEFT, 'h'}, "the frame to the left", NULL},
    {ACTION_RIGHT, {PRESS_RIGHT, 'l'}, "the frame to the right", NULL},
    {ACTION_ENTER, {PRESS_ENTER}, "zoom into the frame; once there, open its source", "zoom"},
    {ACTION_DIRECTION, {'c'}, "switch between callees and the inverted graph, by callers", "invert"},
    {ACTION_SANDWICH, {'s'}, "sandwich: all callers of the function above all that it calls", "sandwich"},
    {ACTION_FLIP, {'v'}, "put the root at the bottom or the top", "flip"},
    {ACTION_UNFOLD, {'R'}, "unfold recursion call by call, or collapse it again", NULL},
    {ACTION_EDIT, {'e'}, "open $VISUAL or $EDITOR at the function's hottest line", NULL},
};

static const struct binding labels[] = {
    {ACTION_ENTER, {PRESS_ENTER}, "keep only the samples with exactly this value", "filter"},
    {ACTION_MARK, {' '}, "mark a value; marking a second compares the two", "compare"},
    {ACTION_OPEN, {PRESS_RIGHT, 'l'}, "show the key's values", NULL},
    {ACTION_CLOSE, {PRESS_LEFT, 'h'}, "fold the key's values away", NULL},
};

static const struct binding notes[] = {
    {ACTION_ENTER, {PRESS_ENTER}, "show what the note is about", "evidence"},
};

static const struct binding timeline[] = {
    {ACTION_LEFT, {PRESS_LEFT, 'h'}, "earlier; < goes ten columns, and g to the start", NULL},
    {ACTION_RIGHT, {PRESS_RIGHT, 'l'}, "later; > goes ten columns, and G to the end", NULL},
    {ACTION_NEXT_HOT, {']'}, "the next change or, zoomed in, the next sample", NULL},
    {ACTION_PREVIOUS_HOT, {'['}, "the previous one", NULL},
    {ACTION_MARK, {' '}, "start or end a range; Esc drops it", "range"},
    {ACTION_ENTER,
     {PRESS_ENTER},
     "keep the range, or the rise or stretch at the cursor; open a group",
     "keep"},
    {ACTION_COMPARE_RANGE, {'b'}, "compare that range with the rest of the recording", "compare"},
    {ACTION_ZOOM_IN, {'+', '='}, "zoom in, down to single samples", "zoom"},
    {ACTION_ZOOM_OUT, {'-'}, "zoom out", "out"},
    {ACTION_KEEP_LANE, {'f'}, "keep only the samples of the lane", "lane"},
    {ACTION_SELECT_TOP, {'s'}, "select the function that is on top here", "select"},
};

static const struct binding taking_out[] = {
    {ACTION_SAVE, {'w'}, "save as .pb.gz, .txt, .json, .folded or .svg", "save"},
    {ACTION_COPY, {'y'}, "copy the selected name, if the terminal allows it", NULL},
    {ACTION_COPY_COMMAND, {'Y'}, "copy the command line that gives this view", NULL},
};

static const struct binding live[] = {
    {ACTION_RELOAD, {'r'}, "reload the file, or fetch or record again", NULL},
    {ACTION_MAKE_BASE, {'B'}, "make this capture the base, so that r shows what changed", NULL},
    {ACTION_OTHER_PROFILE, {'P'}, "switch to another profile of this service", NULL},
    {ACTION_PAUSE, {'p'}, "with --live: pause or resume", NULL},
    {ACTION_LIVE_VIEW, {'V'}, "with --live: latest capture, sum so far, or change since the first", NULL},
};

static const struct binding panes[] = {
    {ACTION_SHOW_TOP, {'1'}, "top: what costs most", NULL},
    {ACTION_SHOW_SOURCE, {'2'}, "source: the cost of each line", NULL},
    {ACTION_SHOW_TREE, {'3'}, "tree: who calls whom", NULL},
    {ACTION_SHOW_FLAME, {'4'}, "flame graph: every call path, as wide as its cost", "flame"},
    {ACTION_SHOW_LABELS, {'5'}, "labels: the cost of each tenant, route or size", "labels"},
    {ACTION_SHOW_NOTES, {'6'}, "notes: what to know before trusting the figures", NULL},
    {ACTION_SHOW_TIMELINE, {'7'}, "timeline: when it happened, and in which thread", "timeline"},
    {ACTION_START, {'0'}, "go to where the verdict says to start", NULL},
    {ACTION_VERDICT, {'!'}, "put the verdict away, or bring it back", NULL},
    {ACTION_NEXT_PANE, {PRESS_TAB}, "next pane", NULL},
    {ACTION_PREVIOUS_PANE, {PRESS_BACK_TAB}, "previous pane", NULL},
    {ACTION_ZOOM, {'z'}, "give the pane the whole screen, or give it back", NULL},
    {ACTION_REPAINT, {CONTROL('L')}, "repaint the screen", NULL},
    {ACTION_HELP, {'?', PRESS_F1}, "this help", "help"},
    {ACTION_QUIT, {'q'}, "quit", "quit"},
};

static const struct binding moving[] = {
    {ACTION_UP, {PRESS_UP, 'k'}, "up", NULL},
    {ACTION_DOWN, {PRESS_DOWN, 'j'}, "down", NULL},
    {ACTION_PAGE_UP, {PRESS_PAGE_UP}, "a page up", NULL},
    {ACTION_PAGE_DOWN, {PRESS_PAGE_DOWN}, "a page down", NULL},
    {ACTION_HALF_UP, {CONTROL('U')}, "half a page up", NULL},
    {ACTION_HALF_DOWN, {CONTROL('D')}, "half a page down", NULL},
    {ACTION_FIRST, {'g', PRESS_HOME}, "first row", NULL},
    {ACTION_LAST, {'G', PRESS_END}, "last row", NULL},
    {ACTION_SCROLL_LEFT, {'<'}, "scroll left", NULL},
    {ACTION_SCROLL_RIGHT, {'>'}, "scroll right, and show names in full", NULL},
    {ACTION_BACK, {PRESS_ESCAPE, PRESS_BACKSPACE}, "back to where Enter was pressed", "back"},
    {ACTION_SEARCH, {'/'}, "search as you type; a capital makes case matter", "search"},
    {ACTION_NEXT_MATCH, {'n'}, "next match", NULL},
    {ACTION_PREVIOUS_MATCH, {'N'}, "previous match", NULL},
};

static const struct binding query[] = {
    {ACTION_UNDO, {'u'}, "undo the last of these", "undo"},
    {ACTION_REATTACH, {'T'}, "put cut stacks back below their callers", "reattach"},
    {ACTION_MINE,
     {'M'},
     "my code: charge the runtime and libraries to the lines that called them",
     "my code"},
    {ACTION_FOCUS, {'f'}, "focus: keep only stacks through the selection", "focus"},
    {ACTION_IGNORE, {'i'}, "ignore: drop stacks through the selection", NULL},
    {ACTION_HIDE, {'x'}, "hide the selection: its callers get its flat", NULL},
    {ACTION_CLEAR, {'U'}, "clear every filter", NULL},
    {ACTION_METRIC, {'m'}, "next metric", "metric"},
    {ACTION_GRANULARITY, {'o'}, "rows by function, line, file, package, binary or address", "rows by"},
    {ACTION_DETAIL, {'d'}, "split C++ and Rust templates, then overloads", NULL},
    {ACTION_COMMAND, {':'}, "set any option by name; Tab completes", "option"},
};

static const struct binding_group groups[] = {
    {"Panes", PANE_COUNT, panes, COUNT_OF(panes)},
    {"Moving", PANE_COUNT, moving, COUNT_OF(moving)},
    {"Asking", PANE_COUNT, query, COUNT_OF(query)},
    {"In top", PANE_TOP, top, COUNT_OF(top)},
    {"In source", PANE_SOURCE, source, COUNT_OF(source)},
    {"In the tree", PANE_TREE, tree, COUNT_OF(tree)},
    {"In the flame graph", PANE_FLAME, flame, COUNT_OF(flame)},
    {"In labels", PANE_LABELS, labels, COUNT_OF(labels)},
    {"In notes", PANE_NOTES, notes, COUNT_OF(notes)},
    {"In the timeline", PANE_TIMELINE, timeline, COUNT_OF(timeline)},
    {"Taking things out", PANE_COUNT, taking_out, COUNT_OF(taking_out)},
    {"Staying up to date", PANE_COUNT, live, COUNT_OF(live)},
};

const struct binding_group *binding_group_at(size_t index)
{
    return index < COUNT_OF(groups) ? &groups[index] : NULL;
}

static enum action find_action(enum pane_id pane, int key)
{
    for (const struct binding_group *group = groups; group < groups + COUNT_OF(groups); group++)
        for (size_t i = 0; i < group->count && group->pane == pane; i++)
            for (const int *bound = group->bindings[i].keys; *bound; bound++)
                if (*bound == key)
                    return group->bindings[i].action;
    return ACTION_NONE;
}

enum action action_for_key(enum pane_id pane, int key)
{
    const enum action own = find_action(pane, key);
    return own != ACTION_NONE ? own : find_action(PANE_COUNT, key);
}

void key_describe(struct buffer *out, int key)
{
    static const char *const names[] = {
        [PRESS_TAB] = "Tab",
        [PRESS_ENTER] = "Enter",
        [PRESS_ESCAPE] = "Esc",
        [PRESS_BACKSPACE] = "Backspace",
        [' '] = "Space",
        [PRESS_UP] = "↑",
        [PRESS_DOWN] = "↓",
        [PRESS_LEFT] = "←",
        [PRESS_RIGHT] = "→",
        [PRESS_PAGE_UP] = "PgUp",
        [PRESS_PAGE_DOWN] = "PgDn",
        [PRESS_HOME] = "Home",
        [PRESS_END] = "End",
        [PRESS_BACK_TAB] = "Shift-Tab",
        [PRESS_F1] = "F1",
    };
    if ((size_t)key < COUNT_OF(names) && names[key])
        buffer_add(out, names[key]);
    else if (key < ' ')
        buffer_format(out, "Ctrl-%c", key + '@');
    else
        buffer_format(out, "%c", key);
}
