/* --ops and --base_ops: how much work each source did. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_WORK_OPS_H
#define PTUI_SRC_WORKSPACE_LOAD_WORK_OPS_H

#include "ptui/base/option.h"
#include "ptui/base/task.h"
#include "ptui/profile/profile.h"

/* The sources of the subject or of the base, and what was given for each. */
struct ops_request {
    const char *option; /* "ops" or "base_ops" */
    const text_vec *values;
    const char *const *sources;
    size_t count;
};

/* Fails, as bad usage, unless each source of both sides has one value or none has any. */
bool ops_check(const struct ops_request *subject, const struct ops_request *base, struct error *error);

/* Gives the sum of the sources its work, if there are values. */
bool ops_read(struct profile *sum, const struct ops_request *request, struct task *task, struct error *error);

/* For a benchmark's profile without them: looks beside each source for what go test printed. */
void ops_suggest(struct profile *sum, const struct ops_request *request);

#endif
