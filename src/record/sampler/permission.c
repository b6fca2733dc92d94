#include "permission.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ptui/base/text.h"

enum { CAPABILITY_ADMIN = 21, CAPABILITY_PERFMON = 38, USER_ONLY_LEVEL = 2 };

/* Returns the number after `key` at the start of a line; 0 if there is none. */
static int64_t read_number(const char *path, const char *key, int base)
{
    char line[256];
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = text_starts(line, key);
    if (file)
        fclose(file);
    return found ? strtoll(line + strlen(key), NULL, base) : 0;
}

struct permissions permissions_read(int64_t pid)
{
    const int64_t capabilities = read_number("/proc/self/status", "CapEff:", 16);
    char path[64];
    snprintf(path, sizeof path, "/proc/%" PRId64 "/task/%" PRId64 "/environ", pid, pid);
    return (struct permissions){(int)read_number("/proc/sys/kernel/perf_event_paranoid", "", 10),
                                (capabilities >> CAPABILITY_ADMIN | capabilities >> CAPABILITY_PERFMON) & 1,
                                read_number("/proc/self/status", "Seccomp:", 10) != 0,
                                pid && access(path, R_OK) != 0 && errno == EACCES};
}

void permissions_explain(struct permissions permissions, int cause, int64_t pid, struct error *error)
{
    const bool is_denied = cause == EACCES || cause == EPERM;
    if (is_denied && permissions.is_another_users)
        error_format(
            error, false,
            "Process %" PRId64
            " is another user's, or has more rights than you. To sample it: sudo ptui --pid=%" PRId64,
            pid, pid);
    else if (cause == EACCES && permissions.paranoid > USER_ONLY_LEVEL && !permissions.is_capable)
        error_format(error, false,
                     "The kernel lets only root sample, as kernel.perf_event_paranoid is %d. To permit "
                     "it: " PERMIT_KERNEL,
                     permissions.paranoid);
    else if ((is_denied || cause == ENOSYS) && permissions.is_filtered)
        error_format(
            error, false,
            "A seccomp filter, such as a container's, forbids perf_event_open. To permit it, start the "
            "container with: docker run --cap-add=PERFMON --security-opt seccomp=unconfined");
    else if (is_denied)
        error_format(
            error, false,
            "The kernel refuses perf_event_open (%s); kernel.perf_event_paranoid is %d. Unless a security "
            "module is the cause, this permits it: " PERMIT_KERNEL,
            strerror(cause), permissions.paranoid);
    else if (cause == EMFILE)
        error_format(error, false,
                     "Sampling takes a descriptor for each thread on each CPU, and there are too few. To "
                     "allow more: ulimit -n 1000000");
    else if (cause == ENOMEM)
        error_format(error, false,
                     "No memory could be locked for the samples. To allow more: " PERMIT_MEMORY);
    else if (cause == ESRCH)
        error_format(error, false, "The process has ended.");
    else
        error_format(error, false,
                     "This kernel cannot sample: perf_event_open says \"%s\". It needs CONFIG_PERF_EVENTS, "
                     "which sandboxes such as gVisor lack.",
                     strerror(cause));
}
