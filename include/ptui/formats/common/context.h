/* What a format's probe and its reader are given. */
#ifndef PTUI_FORMATS_COMMON_CONTEXT_H
#define PTUI_FORMATS_COMMON_CONTEXT_H

#include "ptui/io/lines.h"
#include "ptui/profile/builder.h"
#include "ptui/symbols/symbolize.h"

/* The start of a source, unpacked and in UTF-8. Every probe sees it once for each line of text that it starts
 * with, and once more when the lines are over. The first probe to accept decides the format. */
struct source_head {
    const uint8_t *bytes;
    size_t size;
    size_t probed_size; /* the part in which a format must show itself */
    bool goes_on;       /* the source may be longer than that part */
    bool was_utf16;     /* so it is no binary format, or a damaged one */

    const char *line;      /* without its end; empty once the lines are over */
    const char *following; /* the lines below, which may end in CRLF, and whose last may be incomplete */
    bool lines_are_over;   /* a format that has no mark of its own waits for this */
    uint64_t first_line; /* where reading starts: this line, or else 1. A probe that accepts may change it. */
};

/* All zero is the usual. */
struct read_options {
    uint64_t max_size;
    struct symbolize_options binaries; /* where those are that unwinding needs */
    struct binaries *naming;           /* will name the profile, and is idle until then; or NULL */
    const struct task *task;           /* or NULL */
};

struct read_context {
    struct stream *stream;   /* stands before the first line to read, and holds the limits */
    struct lines *lines;     /* of that stream. Those passed to lines_skip get a note. */
    struct builder *builder; /* of an empty profile */
    const struct read_options *options;
    struct error *error; /* does not name the source */
};

typedef bool format_probe(struct source_head *head);

/* False, with the error set, if the source cannot be read. A failure of the stream needs no error. */
typedef bool format_reader(const struct read_context *context);

#endif
