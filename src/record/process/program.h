/* Which program a command or a process runs, and in which runtime. */
#ifndef PTUI_RECORD_PROCESS_PROGRAM_H
#define PTUI_RECORD_PROCESS_PROGRAM_H

#include "ptui/base/buffer.h"
#include "ptui/record/model/options.h"

enum language { LANGUAGE_NATIVE, LANGUAGE_GO_TEST, LANGUAGE_PYTHON, LANGUAGE_NODE, LANGUAGE_JVM };

struct program {
    struct buffer path;
    struct buffer name; /* what its user calls it: the script, rather than the interpreter */
    enum language language;
    bool is_script;
    bool is_go, is_static; /* known only of a binary */
};

/* Finds the options' command or process. The program must be freed even on failure. */
bool program_find(struct program *program, const struct record_options *options, struct error *error);

/* Sets `path` to the program of that name, as a shell would find it. */
bool program_locate(const char *name, struct buffer *path);

/* Returns the language of what the process is running now. */
enum language program_language_of(int64_t pid);

/* Whether the process has not ended. */
bool program_is_running(int64_t pid);

void program_free(struct program *program);

#endif
