/* Which process wrote a line, in a log that gathers several and puts each one's name before its lines. */
#ifndef PTUI_SRC_FORMATS_GO_LOG_WRITERS_H
#define PTUI_SRC_FORMATS_GO_LOG_WRITERS_H

#include "goroutine_line.h"

/* Zeroed, it is ready. A writer is known from its first goroutine on, by its prefix without the time. */
struct log_writers {
    struct intern prefixes;
    index_vec writers;                                               /* by prefix */
    index_vec names;                                                 /* by writer: a prefix */
    size_t longest;                                                  /* of the prefixes */
    enum { WRITERS_UNDECIDED, WRITERS_ONE, WRITERS_BY_PREFIX } rule; /* the first call decides */
    bool newest_has_call;
    struct buffer words;
};

/* Returns the writer of a trimmed line, counting from 0, or NONE if it is one that has printed no goroutine.
 */
uint32_t log_writers_find(struct log_writers *writers, struct slice line);

/* Returns the writer's prefix, without the punctuation round it. */
struct slice log_writers_name(const struct log_writers *writers, uint32_t writer);

/* The same without the process id that syslog puts after a program's name. */
struct slice log_writers_program(const struct log_writers *writers, uint32_t writer);

void log_writers_free(struct log_writers *writers);

#endif
