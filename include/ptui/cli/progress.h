/* Loading with a line of progress, before any screen is up. */
#ifndef PTUI_CLI_PROGRESS_H
#define PTUI_CLI_PROGRESS_H

#include "ptui/workspace/workspace.h"

/* Loads the workspace. If that takes more than a moment and standard error is a terminal, says how far
 * it has come. The terminal is left as it is, since whatever feeds a pipe may ask for a password there. */
bool load_with_progress(struct workspace *workspace, const struct workspace_options *options,
                        struct error *error);

#endif
