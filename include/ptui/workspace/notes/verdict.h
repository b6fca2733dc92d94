/* The verdict in words: where to start, and the gravest warning. */
#ifndef PTUI_WORKSPACE_NOTES_VERDICT_H
#define PTUI_WORKSPACE_NOTES_VERDICT_H

#include "ptui/workspace/notes/note.h"

/* Each has all that those before it have. */
enum verdict_detail {
    VERDICT_BARE,
    VERDICT_WITH_LINE,
    VERDICT_WITH_WHY,
    VERDICT_WITH_CALLER,
    VERDICT_WITH_ADVICE,
    VERDICT_IN_TWO_LINES
};

/* Adds the verdict as a sentence or two, calling its place `name`: the verdict's own name, or a shorter one.
 */
void verdict_describe(struct buffer *out, const struct verdict *verdict, const char *name,
                      enum verdict_detail detail);

/* Returns the warning, among the notes on the result, that puts most in doubt; or NULL. */
const struct note *verdict_gravest_warning(const struct notes *notes, const struct result *result);

/* Adds that warning in a few words: "Cut stacks (69.6%), so cums may be too low." */
void verdict_describe_warning(struct buffer *out, const struct note *warning, const struct result *result);

#endif
