/* A file that is written whole or not at all. */
#ifndef PTUI_BASE_OUTPUT_H
#define PTUI_BASE_OUTPUT_H

#include <stdio.h>
#include <sys/types.h>

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"

struct output {
    FILE *stream;
    const char *name;
    struct buffer target, draft; /* both empty for a device or a pipe, which is written directly */
    bool draft_has_name;
    bool is_in_place; /* the draft cannot have the target's owner, so its bytes are copied there */
    int cause;        /* the errno of a failure, which outlasts the output */
};

/* `path` must outlive the output. Whatever is there stays until output_commit, and keeps its owner and
 * permissions. A symbolic link is followed. */
bool output_open(struct output *output, const char *path, struct error *error);

/* For a file that replaces none, with the permissions `mode`. `stem` must outlive the output. */
bool output_open_new(struct output *output, const char *stem, mode_t mode, struct error *error);

/* Commits that as STEM001.EXTENSION, or under the first number that is free, and sets `path` to its name. */
bool output_commit_new(struct output *output, const char *extension, struct buffer *path,
                       struct error *error);

/* Closes the output, and puts it in place if every write succeeded. */
bool output_commit(struct output *output, struct error *error);

/* Closes the output and leaves no trace of it. */
void output_discard(struct output *output);

#endif
