/* Loading with a line of progress, before any screen is up. */
#ifndef PTUI_CLI_PROGRESS_H
#define PTUI_CLI_PROGRESS_H

#include "ptui/workspace/session/session.h"

/* Loads the session. If that takes a while and standard error is a terminal, says how far
 * it has come. The terminal is left as it is, since whatever feeds a pipe may ask for a password there. */
bool load_with_progress(struct session *session, const struct session_options *options, struct error *error);

#endif
