/* What surrounds the panes: the layout, the header, the titles, the foot lines and the help. */
#ifndef PTUI_SRC_UI_CHROME_CHROME_H
#define PTUI_SRC_UI_CHROME_CHROME_H

#include "ui/state/state.h"

struct layout {
    struct area header, status, filters, verdict, divider, explanation, hints;
    struct area titles[PANE_COUNT], bodies[PANE_COUNT]; /* of no height for a pane that is hidden */
    bool tabbed, too_small;
};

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

/* Returns the rows to keep for the verdict, which do not depend on its being ready. */
int chrome_verdict_height(const struct ui *ui);

/* Draws where to start, the gravest warning, and their keys. */
void chrome_draw_verdict(const struct ui *ui, struct area area);

/* Draws the title of each visible pane, or the tabs, and the divider. */
void chrome_draw_titles(const struct ui *ui, const struct layout *layout);

/* Draws the message or, without one, what the row under the cursor means. */
void chrome_draw_explanation(const struct ui *ui, struct area area);

/* Draws a key and what it does, if that fits. `usual` is the key before the user's own bindings. */
void chrome_draw_hint(const struct ui *ui, struct pen *pen, int usual, const char *hint);

/* Draws as many of the useful keys as fit. */
void chrome_draw_hints(const struct ui *ui, struct area line);

/* Draws the help, as far as it has been scrolled. */
void help_draw(struct ui *ui, struct area area);

/* Scrolls the help, or closes it. */
void help_act(struct ui *ui, enum action action);

/* Adds the header's word on the state and the age, if there is anything to say. */
void live_describe_state(struct buffer *out, const struct ui *ui);

/* Returns the rows that the view's name and a failure take; 0 outside live mode. */
int live_status_height(const struct ui *ui, struct area screen);

/* Draws which view is shown, and why the last reading failed if it did. */
void live_draw_status(const struct ui *ui, struct area area);

#endif
