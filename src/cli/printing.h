/* Sending a report and its notes where the command says. */
#ifndef PTUI_SRC_CLI_PRINTING_H
#define PTUI_SRC_CLI_PRINTING_H

#include "ptui/cli/options.h"

/* Asks the session the command's query, and writes the report and its warnings. With
 * --fail_above, the verdict follows them and sets `outcome`. */
bool print_report(const struct command *command, struct session *session, enum gate_outcome *outcome,
                  struct error *error);

/* Says on standard error where captures were saved, so that it outlasts the screen. */
void print_where_saved(const struct command *command, const struct capture *capture);

/* Writes a line to standard error, with `text` made safe. */
void print_to_user(const char *prefix, const char *text);

bool locale_is_utf8(void);

/* Fails if a write to standard output has, unless its reader left. Call it while errno is the write's. */
bool flush_output(struct error *error);

#endif
