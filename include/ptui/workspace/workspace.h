/* What is open: the profiles, the means to find their source, and the worker. */
#ifndef PTUI_WORKSPACE_WORKSPACE_H
#define PTUI_WORKSPACE_WORKSPACE_H

#include "ptui/analysis/analysis.h"
#include "ptui/source/finder.h"
#include "ptui/workspace/worker.h"

struct workspace_options {
    text_vec sources;
    const char *source_path, *trim_path;
    const char *symbolize; /* modes between colons, or NULL */
    bool all_frames;       /* ignore the profile's drop_frames */
};

struct workspace {
    struct profile *subject, *base; /* `base` is NULL unless comparing */
    struct source_finder *finder;   /* only jobs may use it while any is running */
    struct worker *worker;
};

/* Returns a workspace with no profile yet. */
struct workspace *workspace_create(void);

/* Reads the sources and prepares them. Progress goes to `task`, which may be NULL. */
bool workspace_load(struct workspace *workspace, const struct workspace_options *options, struct task *task,
                    struct error *error);

void workspace_free(struct workspace *workspace);

#endif
