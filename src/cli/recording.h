/* The options of --record and --pid. */
#ifndef PTUI_CLI_RECORDING_H
#define PTUI_CLI_RECORDING_H

#include "ptui/cli/command.h"

/* Checks them against the others, and fills in the session's record_options. */
bool recording_take_options(struct command *command, struct error *error);

/* Says that a word which is no option came before --. Returns false. */
bool recording_refuse_sources(const struct command *command, struct error *error);

#endif
