/* What to record, and how. */
#ifndef PTUI_RECORD_MODEL_OPTIONS_H
#define PTUI_RECORD_MODEL_OPTIONS_H

#include "ptui/base/option.h"

enum record_kind { RECORD_NOTHING, RECORD_CPU, RECORD_WAIT, RECORD_HEAP, RECORD_KIND_COUNT };

/* Returns what --record calls the kind. */
static inline const char *record_kind_name(enum record_kind kind)
{
    return kind == RECORD_HEAP ? "heap" : kind == RECORD_WAIT ? "wait" : "cpu";
}

struct record_options {
    enum record_kind kind;
    text_vec command; /* as the user typed it; empty with a `pid` */
    int64_t pid;
    int64_t milliseconds; /* after which to stop; 0 lets a command run to its end */
    int64_t repeat;       /* runs; 0 means 1 */
    const char *recorder; /* NULL leaves the choice to ptui */
    const char *save;     /* NULL for the usual place */
    const char *binary_path;
    bool keeps_stdout;              /* it is ptui's, so the program gets standard error in its place */
    void (*tell)(const char *line); /* says what is being run; or NULL */
};

#endif
