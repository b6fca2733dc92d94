/* The command line that gives a result again. */
#ifndef PTUI_REPORT_COMMAND_LINE_H
#define PTUI_REPORT_COMMAND_LINE_H

#include "ptui/report/report.h"

/* What a command line is made from. It holds no reference of its own. */
struct command_view {
    struct session_options options;
    struct result *result;
    bool has_own_base; /* the result's base, if any, is not the one that the options name */
    enum top_key sort;
    bool unfold;
};

struct command_line {
    struct buffer text;    /* for a POSIX shell: one line, without controls, passwords or tokens */
    struct buffer caveats; /* whole sentences on how it falls short; empty if it does not */
};

/* Returns what the session shows now. */
struct command_view command_view_of(const struct session *session, enum top_key sort, bool unfold);

/* Writes the command, which names no report. Filters made by pointing cost a query, to check the patterns
 * that stand for them. `task` may be NULL. */
struct command_line command_line_make(const struct command_view *view, const struct task *task);

/* Frees both texts. */
void command_line_free(struct command_line *line);

#endif
