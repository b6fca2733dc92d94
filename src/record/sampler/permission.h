/* Why the kernel refuses to sample, and the command that would permit it. */
#ifndef PTUI_RECORD_SAMPLER_PERMISSION_H
#define PTUI_RECORD_SAMPLER_PERMISSION_H

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"

/* What bears on it. */
struct permissions {
    int paranoid;     /* kernel.perf_event_paranoid */
    bool is_capable;  /* so that setting does not apply */
    bool is_filtered; /* by seccomp */
    bool is_another_users;
};

/* `pid` is 0 for a program that ptui starts. */
struct permissions permissions_read(int64_t pid);

/* Words the errno of perf_event_open, in whole sentences. */
void permissions_explain(struct permissions permissions, int cause, int64_t pid, struct error *error);

#define PERMIT_KERNEL "sudo sysctl kernel.perf_event_paranoid=1"
#define PERMIT_MEMORY "sudo sysctl kernel.perf_event_mlock_kb=8196"

#endif
