/* Small questions about strings. */
#ifndef PTUI_BASE_TEXT_H
#define PTUI_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "ptui/base/buffer.h"

/* Either may be NULL, which equals only NULL. */
static inline bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static inline bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends(const char *text, const char *suffix);

/* Whether the `length` bytes at `word` are one of the space-separated `words`. */
bool text_among(const char *words, const char *word, size_t length);

/* Whether `word` is one of the space-separated `words`. */
bool text_is_one_of(const char *word, const char *words);

/* Finds what a user searches for: literally, and ignoring case unless `wanted` has a capital. */
const char *text_search(const char *text, const char *wanted);

/* Puts the next non-empty item of a `separator`-separated list in `item`, and moves `*list` past it.
 * A NULL list is empty. */
bool text_next_item(const char **list, char separator, struct buffer *item);

/* Reads all of `text` as a decimal integer. */
bool text_to_integer(const char *text, int64_t *value);

/* Returns "s" unless `count` is 1. */
static inline const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
