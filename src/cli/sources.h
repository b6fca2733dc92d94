/* From the command line to the sources that are to be read. */
#ifndef PTUI_SRC_CLI_SOURCES_H
#define PTUI_SRC_CLI_SOURCES_H

#include "ptui/cli/options.h"

/* Expands @lists, checks Pyroscope's options and decides whether sources get their label. */
bool prepare_sources(struct command *command, struct error *error);

/* Whether the command asks what a Pyroscope server has, or does not say what it wants of it. */
bool wants_catalog(const struct command *command);

/* Writes what the server has, where the command says. */
bool print_catalog(const struct command *command, struct error *error);

/* Fails if --output names one of the inputs. */
bool check_output_name(const struct command *command, struct error *error);

#endif
