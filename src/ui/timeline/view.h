/* The timeline pane's state, shared by its behaviour and its drawing. */
#ifndef PTUI_SRC_UI_TIMELINE_VIEW_H
#define PTUI_SRC_UI_TIMELINE_VIEW_H

#include "ptui/analysis/timeline/chart.h"
#include "ui/state/navigation.h"

enum line_kind { LINE_WHOLE, LINE_GROUP, LINE_LANE };

/* What the cursor can be on. The first line is the whole. */
struct timeline_line {
    enum line_kind kind;
    const char *name;
    struct lane_run lanes;
    int64_t total;
    const struct lane_group *group; /* that it is, or is folded into; else NULL */
    bool is_open;
    uint32_t row; /* of the chart; NONE for a line that is far from the cursor */
};

typedef VEC(struct timeline_line) timeline_lines;

/* A line by its name, which is from ui_keep. */
struct line_name {
    enum line_kind kind;
    const char *name;
};

/* What the bars are to show. */
struct chart_subject {
    struct result *result;
    uint32_t node;
    struct time_columns columns;
    unsigned arrangement; /* of the lines */
};

/* What is on top in a part of the timeline. */
struct probe {
    const struct timeline *timeline;
    struct time_interval window;
    struct lane_run lanes;
    struct timeline_top top;
};

struct timeline_state {
    /* As the last job left them. Without a timeline, `error` says why. */
    struct chart_subject asked, shown; /* the latter holds its result */
    struct timeline *timeline;
    struct error error;
    struct cadence cadence;
    bool *samples; /* that pass through the node */
    timeline_lines lines;
    struct chart chart;

    struct probe probe_asked, probe;
    struct session_job *probe_job;

    /* Where the user is, in times and names, so that it survives a new query or capture. */
    bool is_placed; /* the cursor has been given a time */
    int64_t cursor, start;
    int64_t step; /* 0 shows the whole recording */
    enum { UNMARKED, MARKING, MARKED } marking;
    struct time_interval mark;   /* while marking, the column where that began */
    bool is_pressed, is_dragged; /* the mouse's button, since it went down on the bars */
    size_t line;
    struct line_name line_name;
    text_vec toggled; /* the groups that the user has opened or, if they start open, folded */
    unsigned arrangement;
    size_t search_lane, search_origin;
    struct line_name line_before_search;

    struct list list; /* of the lines below the whole */
    int height;       /* as last drawn */
};

/* Where the parts of the pane stand, from the left and from the top. */
struct timeline_plan {
    int name_width, total_width, bars_left, most_columns;
    int overview, axis, whole, on_top, part, marks, lanes, legend; /* their heights */
    int lane_height;
};

/* Sets only the widths. */
struct timeline_plan timeline_plan_columns(const struct ui *ui);

/* Sets the heights too, for a pane that has a timeline. */
struct timeline_plan timeline_plan(const struct ui *ui, int height);

/* Returns the columns that the zoom and the width make for, with the cursor brought among them. */
struct time_columns timeline_columns(struct ui *ui);

/* Starts the jobs that bring the bars and the explanation up to date. */
void timeline_refresh(struct ui *ui);

/* Whether the group's lanes have lines. */
bool timeline_group_is_open(const struct timeline *timeline, const text_vec *toggled,
                            const struct lane_group *group);

/* Whether the pane has bars to show. */
static inline bool timeline_has_bars(const struct timeline_state *state)
{
    return state->timeline && state->timeline->entries;
}

static inline const struct timeline_line *timeline_cursor_line(const struct timeline_state *state)
{
    return &state->lines.items[state->line];
}

/* Returns the chart's row for the cursor's line. */
static inline size_t timeline_cursor_row(const struct timeline_state *state)
{
    return timeline_cursor_line(state)->row == NONE ? 0 : timeline_cursor_line(state)->row;
}

/* Returns the chart's column that is nearest to the cursor. */
int timeline_cursor_column(const struct timeline_state *state);

/* Returns the time of that column. */
struct time_interval timeline_cursor_interval(const struct timeline_state *state);

/* What Enter and b would take, and why. */
struct target {
    enum { TARGET_MARKED, TARGET_KEPT, TARGET_RISE, TARGET_STRETCH, TARGET_COLUMN } kind;
    struct time_interval range;
};

struct target timeline_target(const struct timeline_state *state);

/* The query's ranges. One that is not in force is empty. */
struct shown_ranges {
    struct time_interval kept, base;
    bool base_is_rest;
};

struct shown_ranges timeline_ranges(const struct timeline_state *state);

/* Moves the cursor to a line, and remembers its name. */
void timeline_go_to_line(struct ui *ui, size_t line);

/* Carries out a move or a zoom; false if the action is neither. */
bool timeline_move(struct ui *ui, enum action action);

/* Adds "1.2s to 1.5s". */
void timeline_describe_range(struct buffer *out, const struct timeline_state *state,
                             struct time_interval range);

/* Draws the overview of a zoomed timeline, and the axis. */
void timeline_draw_axis(const struct ui *ui, const struct timeline_plan *plan, struct area *area);

/* The pane's operations of these names. */
void timeline_draw(struct ui *ui, struct area area);
void timeline_explain(const struct ui *ui, struct buffer *out);

/* Adds the line's name, with the number of its lanes if it has several. */
void timeline_name_line(struct buffer *out, const struct timeline_line *line);

/* Adds what a height counts, to follow a number: "cores busy", "a second". */
void timeline_describe_measure(struct buffer *out, const struct timeline_state *state);

#endif
