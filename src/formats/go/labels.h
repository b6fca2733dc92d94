/* Profiler labels as Go prints them in its text profiles and tracebacks. */
#ifndef PTUI_SRC_FORMATS_GO_LABELS_H
#define PTUI_SRC_FORMATS_GO_LABELS_H

#include "ptui/profile/builder.h"

/* Pushes the labels of `"key":"a value", key: word}`, which follows a brace. Returns false where the text has
 * another form. */
bool go_labels_push(struct builder *builder, const char *at);

#endif
