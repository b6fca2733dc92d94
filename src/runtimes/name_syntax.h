/* What the names of functions have in common across languages: segments, such as a package, a class and a
 * method, each of which may have arguments in brackets. Every pointer is into the name. */
#ifndef PTUI_SRC_RUNTIMES_NAME_SYNTAX_H
#define PTUI_SRC_RUNTIMES_NAME_SYNTAX_H

#include <ctype.h>
#include <stdbool.h>

#include "ptui/base/buffer.h"

static inline bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

/* Returns the length of the "operator<<" or "->" at `at`, whose brackets pair with nothing; else 0. */
size_t syntax_operator_length(const char *name, const char *at);

/* Returns the bracket that closes the one at `open`, or the name's end. */
const char *syntax_group_end(const char *name, const char *open);

/* Returns the first bracket from `at` on that opens type arguments or parameters, or the name's end. That of
 * "(*T).f" or "<T as Trait>::f" does not. */
const char *syntax_next_arguments(const char *name, const char *at);

/* Returns the start of the segment after the one at `segment`, or the name's end. */
const char *syntax_next_segment(const char *name, const char *segment);

/* Whether the segment names nothing on its own, as "func1", "{{closure}}", "operator()" and "cold". */
bool syntax_is_generated(const char *segment);

/* Returns the length of a segment without its arguments and separator. */
size_t syntax_identifier_length(const char *segment);

/* Adds the name, but without the packages and namespaces of the types in its brackets. */
void syntax_add_unqualified(struct buffer *out, const char *name);

#endif
