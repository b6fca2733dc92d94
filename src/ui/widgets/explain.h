/* Figures in plain words. */
#ifndef PTUI_SRC_UI_WIDGETS_EXPLAIN_H
#define PTUI_SRC_UI_WIDGETS_EXPLAIN_H

#include "ptui/analysis/engine/result.h"

/* Adds a sentence about the flat and cum of `subject`, such as "Push" or "Line 81". */
void explain_figures(struct buffer *out, const struct result *result, const char *subject,
                     const struct figures *figures);

/* Adds what a row of top means, marks included. */
void explain_node(struct buffer *out, const struct result *result, uint32_t index);

/* Adds what the node's cost was for, if the result says; else false. */
bool explain_causes(struct buffer *out, const struct result *result, uint32_t node, const char *subject);

/* Adds how many samples stand behind the figures, where that is known. */
void explain_samples(struct buffer *out, const struct result *result, const struct figures *figures);

/* Adds what flat and cum mean for this metric. */
void explain_terms(struct buffer *flat, struct buffer *cum, const struct result *result);

/* Adds why there are no rows. */
void explain_emptiness(struct buffer *out, const struct result *result);

#endif
