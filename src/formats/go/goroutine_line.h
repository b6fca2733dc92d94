/* The lines of Go's tracebacks. Each is known by its end, since a logger may have put anything before it. */
#ifndef PTUI_SRC_FORMATS_GO_GOROUTINE_LINE_H
#define PTUI_SRC_FORMATS_GO_GOROUTINE_LINE_H

#include "formats/common/stack_text.h"

/* "goroutine 7 [chan receive, 3 minutes] {job: resize}:" */
struct goroutine_heading {
    struct slice prefix, status;
    const char *labels; /* after their brace, or NULL */
    int64_t id;
};

/* Takes a heading apart; false for any other line. */
bool goroutine_parse_heading(struct slice line, struct goroutine_heading *heading);

/* Pushes the labels that a heading gives. Its line ends in a zero byte. */
void goroutine_push_labels(struct builder *builder, const struct goroutine_heading *heading);

/* Finds the function's name in "main.(*T).f(0x1, {0x2, 0x3})"; false for any other line. */
bool goroutine_parse_call(struct slice line, struct slice *name);

/* "\t/src/main.go:12 +0x1d" */
struct goroutine_place {
    struct slice file;
    int32_t line;
    bool has_offset;
};

/* Takes a place apart; false for any other line. `has_prefix` says that the call above it had a logger's. */
bool goroutine_parse_place(struct slice line, bool has_prefix, struct goroutine_place *place);

/* Returns where "panic: ...", "fatal error: ..." or "SIGQUIT: ..." starts in the line, or NULL. */
const char *goroutine_find_reason(struct slice line);

#endif
