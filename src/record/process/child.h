/* Starting a program in two steps, so that a profiler can be ready before its first instruction. */
#ifndef PTUI_RECORD_PROCESS_CHILD_H
#define PTUI_RECORD_PROCESS_CHILD_H

#include "ptui/base/error.h"
#include "ptui/base/option.h"

#include <sys/types.h>

struct launch {
    const char *path;
    text_vec arguments;        /* the first is its name */
    text_vec settings;         /* NAME=value, in place of what the environment has */
    int input, output, errors; /* 0 for ptui's own */
    bool is_helper;            /* the terminal's signals do not reach it, and it ends with ptui */
};

struct child {
    pid_t pid;
    int gate;
    const char *name;
};

/* Forks a process, which waits for child_release. ptui and its helpers may read its memory. */
bool child_create(struct child *child, const struct launch *launch, struct error *error);

/* Lets it run the program. If that cannot be done, the process is gone. */
bool child_release(struct child *child, struct error *error);

/* Ends a process that was not released. */
void child_abandon(struct child *child);

/* Waits for the end, and returns what waitpid says of it. */
int child_wait(const struct child *child);

void launch_free(struct launch *launch);

#endif
