/* One table of everything that a key can do. It drives the bindings, the help and the hint line. */
#ifndef PTUI_UI_INPUT_ACTIONS_H
#define PTUI_UI_INPUT_ACTIONS_H

#include "ptui/base/buffer.h"
#include "ptui/ui/input/keys.h"

enum pane_id {
    PANE_TOP,
    PANE_SOURCE,
    PANE_TREE,
    PANE_FLAME,
    PANE_LABELS,
    PANE_NOTES,
    PANE_TIMELINE,
    PANE_COUNT
};

enum action {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_HALF_UP,
    ACTION_HALF_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_SCROLL_LEFT,
    ACTION_SCROLL_RIGHT,
    ACTION_ENTER,
    ACTION_BACK,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_SHOW_TOP,
    ACTION_SHOW_SOURCE,
    ACTION_SHOW_TREE,
    ACTION_SHOW_FLAME,
    ACTION_SHOW_LABELS,
    ACTION_SHOW_NOTES,
    ACTION_SHOW_TIMELINE,
    ACTION_START,
    ACTION_VERDICT,
    ACTION_NEXT_PANE,
    ACTION_PREVIOUS_PANE,
    ACTION_ZOOM,
    ACTION_REPAINT,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_METRIC,
    ACTION_GRANULARITY,
    ACTION_DETAIL,
    ACTION_FOCUS,
    ACTION_IGNORE,
    ACTION_HIDE,
    ACTION_MINE,
    ACTION_REATTACH,
    ACTION_COMMAND,
    ACTION_UNDO,
    ACTION_CLEAR,
    ACTION_SAVE,
    ACTION_COPY,
    ACTION_COPY_COMMAND,
    ACTION_RELOAD,
    ACTION_MAKE_BASE,
    ACTION_OTHER_PROFILE,
    ACTION_PAUSE,
    ACTION_LIVE_VIEW,
    ACTION_MARK,
    ACTION_ALL_METRICS,
    ACTION_MEASURE,
    ACTION_SORT,
    ACTION_REVERSE,
    ACTION_NEXT_HOT,
    ACTION_PREVIOUS_HOT,
    ACTION_ASSEMBLY,
    ACTION_EDIT,
    ACTION_LOCATE,
    ACTION_OPEN,
    ACTION_CLOSE,
    ACTION_TOGGLE,
    ACTION_HOT_PATH,
    ACTION_DIRECTION,
    ACTION_WHOLE,
    ACTION_CALLER_GRAPH,
    ACTION_UNFOLD,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_SANDWICH,
    ACTION_FLIP,
    ACTION_COMPARE_RANGE,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_KEEP_LANE,
    ACTION_SELECT_TOP,
};

struct binding {
    enum action action;
    int keys[3]; /* ends at 0 */
    const char *help;
    const char *hint; /* for the bottom line, or NULL */
};

struct binding_group {
    const char *title;
    enum pane_id pane; /* PANE_COUNT for every pane */
    const struct binding *bindings;
    size_t count;
};

/* Returns the `index`th group, or NULL after the last. */
const struct binding_group *binding_group_at(size_t index);

/* Returns what the key does in that pane, or ACTION_NONE. A pane's own keys come before the common ones. */
enum action action_for_key(enum pane_id pane, int key);

/* Adds the key as the help writes it: "j", "Ctrl-D", "Enter". */
void key_describe(struct buffer *out, int key);

#endif
