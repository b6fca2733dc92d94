/* A line of input at the foot of the screen, with editing, history and completion. */
#ifndef PTUI_SRC_UI_STATE_PROMPT_H
#define PTUI_SRC_UI_STATE_PROMPT_H

#include "state.h"

/* Opens the ui's prompt, with `text` typed already. */
void prompt_open(struct ui *ui, const struct prompt_kind *kind, const char *text);

/* Takes a key while the prompt is open. */
void prompt_handle(struct ui *ui, int key);

/* Draws an open prompt, scrolled to its caret, and sets the canvas's caret. */
void prompt_draw(const struct prompt *prompt, struct area line);

/* Frees the text and the history. */
void prompt_free(struct prompt *prompt);

/* Completes the name of a file or directory. */
void prompt_complete_path(struct ui *ui, const char *text, struct arena *arena, text_vec *choices);

/* Sets `out` to a typed path, with a leading ~ as the home directory. */
void prompt_expand_path(struct buffer *out, const char *text);

#endif
