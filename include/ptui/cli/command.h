/* What a command line asks for. */
#ifndef PTUI_CLI_COMMAND_H
#define PTUI_CLI_COMMAND_H

#include "ptui/report/kinds.h"

struct command {
    struct session_options session;
    struct query query;
    struct report_options report; /* its kind is NULL if none was asked for */
    const char *output;           /* NULL for standard output */
    const char *config;           /* NULL for the usual file */
    const char *live, *live_view; /* as typed; or NULL */
    const char *record;           /* as typed; or NULL */
    const char *fail_above;       /* as typed; or NULL */
    double growth_limit;          /* that, as a fraction */
    const char *completion;       /* the shell to write a script for; or NULL */
    bool mouse, ignored;
    bool help, version, catalog;
    bool chose_report, chose_sort, chose_source_label, chose_pid,
        chose_repeat;   /* outright, rather than by default */
    struct arena texts; /* the sources that lists name */
    const char *ignored_text;
};

#endif
