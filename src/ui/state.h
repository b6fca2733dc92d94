/* The explorer's state, and what its parts offer each other. */
#ifndef PTUI_SRC_UI_STATE_H
#define PTUI_SRC_UI_STATE_H

#include "prompt.h"
#include "ptui/report/flame.h"
#include "ptui/workspace/notes/notes.h"
#include "ui/widgets/list.h"

/* A pane is its own state plus these operations. Only `search` may be NULL. */
struct pane {
    const char *name;
    char key;
    void (*create)(struct ui *ui);
    void (*destroy)(struct ui *ui);
    struct list *(*list)(struct ui *ui);
    /* Starts whatever work brings the pane up to date. Called after every change, while it is visible. */
    void (*refresh)(struct ui *ui);
    void (*title)(const struct ui *ui, struct buffer *out);
    void (*draw)(struct ui *ui, struct area area);
    /* Says in plain words what the row under the cursor means. */
    void (*explain)(const struct ui *ui, struct buffer *out);
    void (*act)(struct ui *ui, enum action action);
    /* The position is within the area that was drawn. */
    void (*click)(struct ui *ui, int row, int column);
    /* Looks for ui->search. */
    void (*search)(struct ui *ui, enum search_step step);
};

extern const struct pane top_pane, source_pane, tree_pane, flame_pane, labels_pane, notes_pane;

/* Sorts the top pane anew; among all metrics it keeps the column. */
void top_pane_sort(struct ui *ui, struct top_sort sort);

/* Makes a typed directory the first place to look for source. */
void source_pane_add_directory(struct ui *ui, const char *text);

/* Adds the instruction under the cursor, if the source pane has the focus and shows one; else false. */
bool source_pane_instruction(const struct ui *ui, struct buffer *out);

/* Whether the action is of use on what the source pane shows, and so worth a hint. */
bool source_pane_offers(const struct ui *ui, enum action action);

/* Makes the source pane look for its file and read it again. */
void source_pane_reload(struct ui *ui);

/* Makes the notes pane gather its notes again. */
void notes_pane_reload(struct ui *ui);

/* Shows every function with its callers in the tree pane, and opens the selected one. */
void tree_pane_open_caller_graph(struct ui *ui);

/* Whether the flame pane's cursor is on one function, and not on [all] or on several thin frames. */
bool flame_pane_has_selection(const struct ui *ui);

/* Returns the flame graph to save: the pane's, unzoomed, if that has the focus. */
struct flame_picture flame_pane_picture(const struct ui *ui);

/* A frame of the flame pane, or a run of thin ones. A zeroed mark is the root. */
struct flame_mark {
    uint32_t trail, run;
    bool among_callers; /* of a sandwich */
};

struct flame_position {
    bool inverted, sandwich;
    struct place centre; /* of the sandwich */
    struct flame_mark zoom, cursor;
    struct place selected; /* when the cursor was set; the cursor follows any other selection */
};

/* Where the user is, by name, so that it survives a new query. Its text is in ui->strings. */
struct position {
    enum pane_id pane;
    struct place selected;
    const char *source_file; /* with `source_line`, the source pane's cursor; NULL for the hottest */
    int32_t source_line;
    bool assembly;        /* the source pane shows that instead */
    uint64_t instruction; /* its cursor, as long as that is of `source_line` */
    struct place tree_root;
    bool whole_program, callers;
    uint64_t tree_key; /* the tree pane's cursor; 0 for its root */
    struct flame_position flame;
};

/* Work for the ui. `slot` holds it while it is the latest of its kind. */
struct ui_job {
    struct job job;
    struct ui *ui;
    int64_t submitted; /* by the clock of ui_tick */
    struct ui_job **slot;
    void (*apply)(struct ui_job *job);   /* if it ran to its end and is still the latest */
    void (*release)(struct ui_job *job); /* always; frees what the job still holds */
};

struct layout {
    struct area header, status, filters, divider, explanation, hints;
    struct area titles[PANE_COUNT], bodies[PANE_COUNT]; /* of no height for a pane that is hidden */
    bool tabbed, too_small;
};

struct ui {
    struct workspace *workspace;
    struct intern strings;
    struct arena arena; /* for what queries point to */
    struct ui_options options;

    struct result *result;
    uint64_t query_number; /* counts the changes of the query; a new capture is none */
    struct live *live;
    size_t note_count, warning_count;
    struct ui_job *query_job, *save_job;
    VEC(struct query) undo;
    const char *save_path;

    struct position at;
    uint32_t selected_node; /* for at.selected, or a stand-in while that has no row; or NONE */
    bool selects_first;     /* once the next query has its rows */
    VEC(struct position) history;

    struct top_state *top;
    struct source_state *source;
    struct tree_state *tree;
    struct flame_state *flame;
    struct labels_state *labels;
    struct notes_state *notes_view;
    struct ui_job *pane_jobs[PANE_COUNT];

    int height, width;
    bool zoomed;
    bool helping;
    struct list help;
    struct prompt prompt;
    const char *search; /* or "" */
    struct buffer message;
    bool message_is_warning;
    VEC(struct event) waiting;
    struct request request;
};

/* Returns a pane's name, key and operations. */
const struct pane *pane_of(enum pane_id id);

/* Returns a copy of `text` that lives as long as the ui; equal texts get the same pointer. */
const char *ui_keep(struct ui *ui, const char *text);

/* Puts a message in place of the explanation until the next key. */
PRINTF_LIKE(2, 3) void ui_say(struct ui *ui, const char *format, ...);

/* The same, for something that went wrong. */
PRINTF_LIKE(2, 3) void ui_warn(struct ui *ui, const char *format, ...);

/* Submits a job from memory_zeroed, whose run, apply and release are set, and cancels the one in `slot`. */
void ui_submit(struct ui *ui, struct ui_job **slot, struct ui_job *job);

/* Starts the work that brings the visible panes up to date. */
void ui_refresh(struct ui *ui);

/* Handles the events that were waiting for work, as far as it has finished. */
void ui_handle_waiting(struct ui *ui);

/* navigation.c */

/* Returns the node's place with its text in ui->strings. */
struct place ui_place(struct ui *ui, const struct result *result, uint32_t node);

/* Returns the place with its text in ui->strings. */
struct place ui_keep_place(struct ui *ui, struct place place);

/* Compares two places whose text is in ui->strings. */
bool place_equal(const struct place *a, const struct place *b);

/* Makes `place` the selection, which the other panes follow. */
void ui_select(struct ui *ui, struct place place);

/* Selects it, and makes it the tree's root as well. */
void ui_select_as_root(struct ui *ui, struct place place);

/* Whether the focused pane's cursor is on a row or frame that the selection stands for. */
bool ui_has_selection(const struct ui *ui);

/* Finds the selection again after the result has changed. */
void ui_reselect(struct ui *ui);

/* Remembers the position, for ui_go_back. */
void ui_remember(struct ui *ui);

/* Returns to the last position; without one, ends the search, and then shows the top pane. */
void ui_go_back(struct ui *ui);

/* Opens the search prompt, if the focused pane can search. */
void ui_begin_search(struct ui *ui);

/* Goes to the next or the previous match of the last search. */
void ui_repeat_search(struct ui *ui, enum search_step step);

/* Says that the search found nothing, unless it `found` something. */
void ui_report_search(struct ui *ui, bool found);

/* asking.c, command.c and saving.c */

/* Returns the query of the figures that are shown. */
struct query ui_query(const struct ui *ui);

/* Drops ui->query_job, which must be running. */
void ui_cancel_query(struct ui *ui);

/* Starts the work for a new query. If that succeeds, it can be undone. */
void ui_set_query(struct ui *ui, const struct query *query);

/* Adds a filter, whose text the ui keeps, and describes it as `verb` followed by `object`. */
void ui_add_pick(struct ui *ui, struct pick pick, const char *verb, const char *object);

/* Opens the prompt that sets an option by name. */
void ui_begin_command(struct ui *ui);

/* Opens the prompt for a file to save to. */
void ui_begin_saving(struct ui *ui);

/* Makes the result, which it takes over, the one that every pane shows. */
void ui_adopt(struct ui *ui, struct result *result, const struct notes *notes);

/* Sets the count of notes in the header. */
void ui_count_notes(struct ui *ui, const struct notes *notes);

/* Returns what a query calls the subject's `metric`. */
const char *ui_metric_name(struct ui *ui, uint32_t metric);

/* Carries out an action that changes the query; false if it is none. */
bool ui_ask(struct ui *ui, enum action action);

/* layout.c, chrome_*.c and help.c */

/* Divides `screen`, which need have no canvas. */
struct layout layout_plan(const struct ui *ui, struct area screen);

/* Returns the layout at the ui's size, without a canvas. */
struct layout layout_of(const struct ui *ui);

/* Returns the pane whose tab is at `column`, or PANE_COUNT. */
enum pane_id chrome_tab_at(const struct ui *ui, int column);

/* Draws what the profile is, in as much detail as fits, and the count of notes. */
void chrome_draw_header(const struct ui *ui, struct area line);

/* Whether the query needs the line of filters. */
bool chrome_has_filters(const struct ui *ui);

/* Draws the filters in force, and how much they leave. */
void chrome_draw_filters(const struct ui *ui, struct area line);

/* Draws the title of each visible pane, or the tabs, and the divider. */
void chrome_draw_titles(const struct ui *ui, const struct layout *layout);

/* Draws the message or, without one, what the row under the cursor means. */
void chrome_draw_explanation(const struct ui *ui, struct area area);

/* Draws as many of the useful keys as fit. */
void chrome_draw_hints(const struct ui *ui, struct area line);

/* Draws the help, as far as it has been scrolled. */
void help_draw(struct ui *ui, struct area area);

/* Scrolls the help, or closes it. */
void help_act(struct ui *ui, enum action action);

#endif
