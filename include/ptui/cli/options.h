/* The command line. */
#ifndef PTUI_CLI_OPTIONS_H
#define PTUI_CLI_OPTIONS_H

#include <stdio.h>

#include "ptui/report/kinds.h"

struct command {
    struct session_options session;
    struct query query;
    struct report_options report; /* its kind is NULL if none was asked for */
    const char *output;           /* NULL for standard output */
    const char *config;           /* NULL for the usual file */
    const char *live, *live_view; /* as typed; or NULL */
    const char *fail_above;       /* as typed; or NULL */
    double growth_limit;          /* that, as a fraction */
    const char *completion;       /* the shell to write a script for; or NULL */
    bool mouse, ignored;
    bool help, version, catalog;
    bool chose_report, chose_sort, chose_source_label; /* outright, rather than by default */
    struct arena texts;                                /* the sources that lists name */
    const char *ignored_text;
};

/* The command points into `arguments`. It must be freed even if parsing fails. */
bool command_parse(struct command *command, int count, char *const *arguments, struct error *error);

bool command_shows_screen(const struct command *command);

void command_free(struct command *command);

/* The options that are neither reports nor part of the query. */
struct option_table command_options(void);

void command_print_help(FILE *out);

void command_print_version(FILE *out);

#endif
