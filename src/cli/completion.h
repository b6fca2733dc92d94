/* Completion scripts for the shells, written from the tables of options. */
#ifndef PTUI_SRC_CLI_COMPLETION_H
#define PTUI_SRC_CLI_COMPLETION_H

#include <stdio.h>

#include "ptui/base/error.h"

bool completion_print(const char *shell, FILE *out, struct error *error);

#endif
