/* A file that is written whole or not at all. */
#ifndef PTUI_BASE_OUTPUT_H
#define PTUI_BASE_OUTPUT_H

#include <stdio.h>

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"

struct output {
    FILE *stream;
    const char *name;
    struct buffer target, draft; /* both empty for a device or a pipe, which is written directly */
    bool draft_has_name;
};

/* `path` must outlive the output. Whatever is there stays until output_commit. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Closes the output, and puts it in place if every write succeeded. */
bool output_commit(struct output *output, struct error *error);

/* Closes the output and leaves no trace of it. */
void output_discard(struct output *output);

#endif
