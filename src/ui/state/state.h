/* The state that the panes, the chrome and the commands share. */
#ifndef PTUI_SRC_UI_STATE_STATE_H
#define PTUI_SRC_UI_STATE_STATE_H

#include "ptui/analysis/views/top.h"
#include "ptui/ui/widgets/canvas.h"
#include "ptui/workspace/session/session.h"
#include "ui/widgets/list.h"

struct ui;

/* A pane is its own state plus these operations. Only the last two may be NULL. */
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
    /* For a pane whose cursor can leave the selection: whether it is on it. */
    bool (*has_selection)(const struct ui *ui);
};

struct prompt_kind {
    const char *label;
    void (*accept)(struct ui *ui, const char *text); /* the text lives as long as the ui */
    void (*change)(struct ui *ui, const char *text); /* the rest may be NULL */
    void (*cancel)(struct ui *ui);
    /* Adds whole texts that could be meant, kept in `arena`. */
    void (*complete)(struct ui *ui, const char *text, struct arena *arena, text_vec *choices);
};

struct remembered {
    const struct prompt_kind *kind;
    const char *text;
};

struct prompt {
    const struct prompt_kind *kind; /* NULL while closed */
    struct buffer text;
    size_t caret;
    VEC(struct remembered) history;
    size_t recalled;
};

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

/* Where the user is, by name, so that it survives a new query. Its text is from ui_keep. */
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

struct ui {
    struct session *session;
    const struct pane *const *panes; /* by pane_id */
    key_aliases keys;
    enum top_key first_sort;
    bool keeps_sort; /* as the user asked for it */
    bool starts_unfolded;

    struct result *result; /* the session's */
    size_t note_count, warning_count;
    struct session_job *save_job;
    const char *save_path;

    struct position at;
    uint32_t selected_node; /* for at.selected, or a stand-in while that has no row; or NONE */
    bool selects_first;     /* once the next query has its rows */
    bool charges_waits;     /* the query has `mine` only for the sake of its metric */
    bool follows_verdict;   /* the selection does, until a key is pressed */
    VEC(struct position) history;

    struct top_state *top;
    struct source_state *source;
    struct tree_state *tree;
    struct flame_state *flame;
    struct labels_state *labels;
    struct notes_state *notes_view;
    struct timeline_state *timeline;
    struct verdict_state *verdict;
    struct session_job *pane_jobs[PANE_COUNT];

    int height, width;
    bool zoomed, hides_verdict;
    bool keeps_timeline; /* in place of the tree, while top or source has the focus */
    bool helping;
    struct list help;
    struct prompt prompt;
    const char *search; /* or "" */
    struct buffer message;
    bool message_is_warning;
    VEC(struct event) waiting;
    struct request request;
};

/* Returns a copy of `text` that lives as long as the session; equal texts get the same pointer. */
const char *ui_keep(struct ui *ui, const char *text);

/* Puts a message in place of the explanation until the next key. */
PRINTF_LIKE(2, 3) void ui_say(struct ui *ui, const char *format, ...);

/* The same, for something that went wrong. */
PRINTF_LIKE(2, 3) void ui_warn(struct ui *ui, const char *format, ...);

/* Sets the count of notes in the header. */
void ui_count_notes(struct ui *ui, const struct notes *notes);

/* Sets the query's metric. While that is of threads' waits, which all end in the scheduler and are mostly
 * idle, they are charged to the user's code and the idle left out. Returns a sentence on what this added, or
 * "". */
const char *ui_choose_metric(struct ui *ui, struct query *query, uint32_t metric);

/* Adds a filter to the query, described as `verb` followed by `object`. */
void ui_add_pick(struct ui *ui, struct pick pick, const char *verb, const char *object);

/* Returns the ui that submitted a job. */
static inline struct ui *ui_of(const struct session_job *job)
{
    return job->session->listener.context;
}

#endif
