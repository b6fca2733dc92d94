/* UTF-8 from untrusted sources: decoding it, measuring it and making it safe to print. */
#ifndef PTUI_BASE_UTF8_H
#define PTUI_BASE_UTF8_H

#include <stdbool.h>
#include <stdio.h>

#include "ptui/base/buffer.h"

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { UTF8_REPLACEMENT = 0xfffd };

/* Returns the character at `*text`, which is not at its end, and moves past it.
 * Each invalid sequence gives one UTF8_REPLACEMENT. */
uint32_t utf8_next(const char **text);

void utf8_add(struct buffer *buffer, uint32_t character);

/* Whether a terminal would act on the character, or reorder text for it, rather than show it. */
bool utf8_is_control(uint32_t character);

/* Returns the character that stands for `character` on a screen: itself, unless it is unprintable. */
uint32_t utf8_visible(uint32_t character);

/* Returns the columns (0, 1 or 2) that the visible form of `character` takes. */
int utf8_columns(uint32_t character);

/* Returns the columns that `text` takes on a screen. */
int utf8_width(const char *text);

/* Prints `text` with controls as escapes such as \x1b, and invalid bytes replaced. */
void utf8_print(FILE *out, const char *text);

#endif
