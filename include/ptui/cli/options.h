/* Reading the command line. */
#ifndef PTUI_CLI_OPTIONS_H
#define PTUI_CLI_OPTIONS_H

#include <stdio.h>

#include "ptui/cli/command.h"

/* The command points into `arguments`. It must be freed even if parsing fails. */
bool command_parse(struct command *command, int count, char *const *arguments, struct error *error);

bool command_shows_screen(const struct command *command);

void command_free(struct command *command);

/* The options that are neither reports nor part of the query. */
struct option_table command_options(void);

void command_print_help(FILE *out);

void command_print_version(FILE *out);

#endif
