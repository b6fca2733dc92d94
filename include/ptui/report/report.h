/* Reports: what the engine returns, as text or JSON. */
#ifndef PTUI_REPORT_REPORT_H
#define PTUI_REPORT_REPORT_H

#include <stdio.h>

#include "ptui/analysis/views/top.h"
#include "ptui/workspace/gate.h"
#include "ptui/workspace/session/session.h"

enum report_argument { ARGUMENT_NONE, ARGUMENT_OPTIONAL, ARGUMENT_REQUIRED };

struct report;

struct report_kind {
    const char *name;
    enum report_argument argument;
    const char *value, *help;
    bool (*text)(const struct report *report, struct error *error);
    bool (*json)(const struct report *report, struct error *error); /* NULL if it has no such form */
    const char *extension; /* of its file, if it is not for a terminal */
    enum {
        WARN_OF_ALL,
        WARN_OF_PATHS, /* all, and that whole stacks are estimates where they are */
        WARN_OF_TOTALS,
        WARN_OF_NOTHING
    } warns; /* beside it, on standard error */
};

struct report_options {
    const struct report_kind *kind;
    const char *argument; /* or NULL */
    bool json;
    bool ascii; /* the reader cannot show UTF-8 */
    enum top_key sort;
    int64_t depth; /* of a tree; negative for no limit */
    bool unfold;
};

struct report {
    FILE *out;
    struct session *session;
    struct result *result;
    struct report_options options;
    const struct gate *gate; /* the verdict of --fail_above; or NULL */
};

/* Writes the report; nothing, if it fails. */
bool report_write(const struct report *report, struct error *error);

#endif
