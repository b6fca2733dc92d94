/* What a file's place on the disk says about whose it is. */
#ifndef PTUI_SRC_RUNTIMES_PATHS_H
#define PTUI_SRC_RUNTIMES_PATHS_H

#include "verdict.h"

/* Judges a source file or a binary by the directory that it is installed in. */
struct verdict paths_judge(struct origins *origins, const char *path);

/* Judges a binary by its name, and failing that by its directory. */
struct verdict paths_judge_binary(struct origins *origins, const char *path);

/* Returns the length of the name in "serde-1.0.2/", "six.py" or "@babel/core/". */
size_t paths_library_length(const char *start);

#endif
