/* A process's files in /proc. */
#ifndef PTUI_RECORD_SAMPLER_PROC_H
#define PTUI_RECORD_SAMPLER_PROC_H

#include <stdbool.h>
#include <stdint.h>

struct proc_path {
    char text[96];
};

struct proc_path proc_path_of(int64_t pid, const char *name);

/* Gives the first line of one of a thread's files. */
bool proc_read_line(int64_t pid, uint32_t tid, const char *name, char *line, int size);

#endif
