/* One frame of a folded stack: where it ends, and the file, line and marks that profilers add to its name. */
#ifndef PTUI_SRC_FORMATS_TEXT_FOLDED_FRAME_H
#define PTUI_SRC_FORMATS_TEXT_FOLDED_FRAME_H

#include "formats/common/stack_text.h"

/* Whether a semicolon after this start of a frame could be part of its name. */
bool folded_may_go_on(struct slice start);

/* Returns the end of the frame that `stack` starts with. A semicolon is part of the name in a Rust array
 * type, a JVM signature and a quoted command. */
const char *folded_frame_end(struct slice stack);

/* Appends the calls that a frame stands for, innermost first. */
void folded_parse_frame(struct builder *builder, struct slice frame, bool is_austin, text_calls *calls);

#endif
