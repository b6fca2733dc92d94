/* The files of one revision, from the program git. It is given no text from a profile: files are listed
 * whole, and asked for by their object ids. */
#ifndef PTUI_SRC_SOURCE_GIT_H
#define PTUI_SRC_SOURCE_GIT_H

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"

struct git_revision {
    char *top;  /* the directory of the working tree */
    char *tree; /* an object id */
};

/* From the worst to the best. */
enum git_outcome { GIT_UNUSABLE, GIT_NO_REPOSITORY, GIT_NO_REVISION, GIT_FOUND };

/* Looks `name` up in the repository that holds `directory`. Unless it is found, `error` says why. */
enum git_outcome git_resolve(struct git_revision *revision, const char *directory, const char *name,
                             struct error *error);

/* Calls `visit` with each regular file's path from the top, and its object id. */
bool git_list(const struct git_revision *revision,
              void (*visit)(void *context, const char *path, const char *id), void *context,
              struct error *error);

/* Adds the bytes of a file as they were committed, unless there are more than `most`. */
bool git_read(const struct git_revision *revision, const char *id, size_t most, struct buffer *out,
              struct error *error);

void git_revision_free(struct git_revision *revision);

#endif
