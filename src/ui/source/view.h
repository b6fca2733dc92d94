/* The source pane's state, shared by its behaviour and its drawing. */
#ifndef PTUI_SRC_UI_SOURCE_VIEW_H
#define PTUI_SRC_UI_SOURCE_VIEW_H

#include "assembly_view.h"
#include "ptui/workspace/annotate/annotation.h"

struct source_state {
    struct annotation *annotation;
    struct list list; /* of its lines; without the file, then of the places that were tried */
    size_t call;      /* of the cursor's line; 0 on the line itself, else counted from 1 */
    bool needs_framing;
    struct shown_scope shown;

    /* What the last job was asked for. */
    const struct result *asked;
    struct place scope;
    const char *asked_file;

    /* As last drawn, for the mouse. */
    int rows_above, calls_shown;
    size_t first_call_shown;

    struct assembly_state code;
    bool job_is_assembly; /* the two views share the pane's one job */
    bool falls_back; /* the selection has neither source nor lines of the user's above it, but it has code */
};

/* pane_source.c */

/* Returns the selection without its line and address. */
struct place source_scope(struct ui *ui);

/* Notes that a view now shows `scope`. Returns whether only the capture has changed, so that it should
 * stay as it is. */
bool source_keeps_place(const struct ui *ui, struct shown_scope *shown, const struct place *scope);

/* Whether nothing but the figures decides where the cursor is. */
bool source_is_at_hottest(const struct ui *ui);

/* Goes to the hottest place of `callee`. Esc comes back to the position that was last recorded. */
void source_enter_routine(struct ui *ui, const struct routine *callee);

/* leads.c: what stands in for source. */

/* Adds why there is no source, and how to get it. */
void source_add_remedy(struct buffer *out, const struct annotation *annotation);

/* Draws a lead or a heading. */
void source_draw_lead(struct pen *pen, const struct ui *ui, const struct annotated_line *line);

/* Adds what the lead's figures mean. */
void source_explain_lead(const struct annotation *annotation, const struct lead *lead, struct buffer *out);

/* Goes to the lead's line or function. */
void source_enter_lead(struct ui *ui, const struct lead *lead);

/* Whether the row is a lead whose name, file or text has what is searched for. */
bool source_lead_matches(const struct annotated_line *line, const char *search);

/* source_parts.c: what lines and assembly both draw. */

/* Draws a note in rows that it takes from the top of `area`, at most a quarter of them. */
void source_draw_banner(struct area *area, enum style style, const char *text);

/* Draws a function's name, flat and cum in a row that it takes from the top of `area`. */
void source_draw_totals(struct area *area, const struct result *result, const char *name,
                        const struct figures *figures, const struct place *scope);

/* Returns a pen for the headings after those of the figures. */
struct pen source_draw_heading(struct area *area, const struct result *result);

/* Draws blanks if `figures` is NULL. They are coloured as a part of `whole`, or dim if that is NULL. */
void source_draw_figures(struct pen *pen, const struct result *result, const struct figures *figures,
                         const struct figures *whole);

/* Draws a line that the file has, in colour and with tabs expanded. */
void source_draw_code(struct pen *pen, const struct source_file *file, int32_t number, bool unindented,
                      const char *search);

/* The same, dimmed, for a line of the base's text. */
void source_draw_old_code(struct pen *pen, const struct source_file *file, int32_t number,
                          const char *search);

/* moves.c, source_draw.c and source_explain.c: the view of lines. */

/* Puts the cursor's line in the ui's position. */

void source_record_position(struct ui *ui);

/* Returns the line under the cursor, or NULL. */
const struct annotated_line *source_cursor_line(const struct source_state *state);

/* Returns how many functions the cursor's line was seen to call. */
size_t source_cursor_call_count(const struct source_state *state);

/* Returns the `index`th heaviest call of the cursor's line, or NULL. */
const struct listed_call *source_cursor_call(const struct source_state *state, size_t index);

/* The operations of a pane. */
void source_refresh(struct ui *ui);
void source_act(struct ui *ui, enum action action);
void source_click(struct ui *ui, int row);
void source_search(struct ui *ui, enum search_step step);
void source_title(const struct ui *ui, struct buffer *out);
void source_draw(struct ui *ui, struct area area);
void source_explain(const struct ui *ui, struct buffer *out);

#endif
