/* From the command line to the sources that are to be read. */
#ifndef PTUI_SRC_CLI_GATHERING_H
#define PTUI_SRC_CLI_GATHERING_H

#include "ptui/cli/options.h"

/* Expands @lists and decides whether sources get their label. */
bool gather_sources(struct command *command, struct error *error);

#endif
