#include "proc.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct proc_path proc_path_of(int64_t pid, const char *name)
{
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%" PRId64 "/%s", pid, name);
    return path;
}

bool proc_read_line(int64_t pid, uint32_t tid, const char *name, char *line, int size)
{
    char within[48];
    snprintf(within, sizeof within, "task/%" PRIu32 "/%s", tid, name);
    FILE *file = fopen(proc_path_of(pid, within).text, "re");
    const bool ok = file && fgets(line, size, file);
    if (file)
        fclose(file);
    if (ok)
        line[strcspn(line, "\n")] = '\0';
    return ok;
}
