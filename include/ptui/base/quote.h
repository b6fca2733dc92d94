/* Text as one word of a shell command. */
#ifndef PTUI_BASE_QUOTE_H
#define PTUI_BASE_QUOTE_H

#include "ptui/base/buffer.h"

/* Adds `text`, quoted if need be. */
void quote_for_shell(struct buffer *out, const char *text);

#endif
