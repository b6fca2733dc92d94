/* The parts of a function's name, in the languages that profiles come from. */
#ifndef PTUI_RUNTIMES_NAMES_H
#define PTUI_RUNTIMES_NAMES_H

#include <stdbool.h>

#include "ptui/base/buffer.h"

/* Whether many functions may share the name, as "(anonymous)": its repeating then proves no recursion. */
bool name_is_anonymous(const char *name);

/* Sets `out` to the function's package, crate or namespace; failing that to its file's directory;
 * failing that to nothing. */
void name_package(struct buffer *out, const char *name, const char *file);

/* Returns the name without the directories before its package: "http.(*Server).Serve". */
const char *name_without_path(const char *name);

/* Returns the name without its package either: "(*Server).Serve". */
const char *name_without_package(const char *name);

/* Returns the function's own name, with what follows it: "Serve.func1". */
const char *name_own(const char *name);

/* Sets `out` to the identifier that the function's definition should contain, or to nothing for a
 * closure, an operator or anything else that the compiler named. */
void name_identifier(struct buffer *out, const char *name);

/* Returns the length of the name of the function that deferred a call, if `name` is that of the wrapper
 * that Go made for it; else 0. */
size_t name_deferring_length(const char *name);

/* Whether the function stands in a stack more than once though nothing recurses, as Python's "<module>" does
 * when imports nest. */
bool name_repeats_without_recursion(const char *name);

#endif
