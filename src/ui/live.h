/* Live mode and the r key: when the sources are read, and how a capture takes the place of the last. */
#ifndef PTUI_SRC_UI_LIVE_H
#define PTUI_SRC_UI_LIVE_H

#include "ptui/workspace/live/feed.h"
#include "state.h"

/* Times are in milliseconds, on the clock of ui_tick. */
struct live {
    struct feed *feed; /* NULL until it is needed */
    int64_t interval;  /* 0 outside live mode */
    bool has_clock, paused;
    int64_t now, started_at, due_at;
    enum live_view view, wanted_view;

    bool is_asked;     /* r was pressed, and its capture is not on the screen yet */
    bool asks_again;   /* r was pressed during a mere look at the files */
    bool is_unsettled; /* a file is being written */
    struct buffer failure;

    struct capture *next; /* has arrived, but is not shown yet */
    int64_t next_at, shown_at, restarted_at;

    /* The result that is to replace the ui's, once the worker is idle. */
    struct ui_job *job;
    struct candidate_view {
        struct capture *capture;
        enum live_view view;
        uint64_t query_number;
        struct result *result;
        struct notes notes;
        struct error error;
    } ready;

    struct ui_job *trend_job;
    struct trend_cache *trend_cache; /* the worker's */
    struct result *trend_result;     /* that `trend` is of */
    struct trend trend;
    const struct result *trend_asked;
};

/* live.c */

/* Sets up ui->live. It can fail only in live mode, and must be freed even then. */
bool live_create(struct ui *ui, struct error *error);

/* Takes in what has arrived and starts what is next. Returns whether the ui has a new result. */
bool live_update(struct ui *ui);

/* Starts the work for the sparklines, if they are out of date. */
void live_refresh(struct ui *ui);

/* Carries out r, p and V; false for any other action. */
bool live_act(struct ui *ui, enum action action);

/* The worker must be idle. */
void live_free(struct ui *ui);

/* live_draw.c */

/* Adds the header's word on the state and the age, if there is anything to say. */
void live_describe_state(struct buffer *out, const struct ui *ui);

/* Returns the rows that the view's name and a failure take; 0 outside live mode. */
int live_status_height(const struct ui *ui, struct area screen);

/* Draws which view is shown, and why the last reading failed if it did. */
void live_draw_status(const struct ui *ui, struct area area);

/* Says what the view that was just chosen is for. */
void live_announce_view(struct ui *ui);

/* Returns the columns that sparklines take of a top pane of `width`; 0 outside live mode. */
int live_trend_width(const struct ui *ui, int width);

/* Draws the sparklines' heading in `width` columns. */
void live_draw_trend_heading(struct pen *pen, const struct ui *ui, int width);

/* Draws the node's sparkline in `width` columns; blanks until the trend of `result` is ready. */
void live_draw_trend(struct pen *pen, const struct ui *ui, const struct result *result, uint32_t node,
                     bool of_cum, int width);

#endif
