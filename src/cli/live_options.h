/* --live and --live_view. */
#ifndef PTUI_SRC_CLI_LIVE_OPTIONS_H
#define PTUI_SRC_CLI_LIVE_OPTIONS_H

#include "ptui/cli/options.h"

/* Checks what was typed, and fills in the workspace's options from it. */
bool take_live_options(struct command *command, struct error *error);

#endif
