/* File names, as text. Nothing here touches the disk. */
#ifndef PTUI_BASE_PATH_H
#define PTUI_BASE_PATH_H

#include "ptui/base/buffer.h"

/* Returns what follows the last slash. */
const char *path_base(const char *path);

/* Returns the last `count` components of a path. Either slash separates. */
const char *path_tail(const char *path, int count);

/* Sets `out` to the directory of `path`: "." if it names none. */
void path_directory(struct buffer *out, const char *path);

/* Sets `out` to `path` without "./", "//" and "x/../". An empty path stays empty. */
void path_clean(struct buffer *out, const char *path);

/* Sets `out` to `name` under `directory`. */
void path_join(struct buffer *out, const char *directory, const char *name);

/* Returns the rest of `path` after the first fitting prefix in the colon-separated `prefixes`,
 * or after /proc/self/cwd, which Bazel and others record in place of the build directory. */
const char *path_trim(const char *path, const char *prefixes);

/* Returns how many whole components the two paths share at their ends. Either slash separates. */
int path_shared_suffix(const char *a, const char *b);

#endif
