/* What is open: the profiles, the means to find their source, and the worker. */
#ifndef PTUI_WORKSPACE_WORKSPACE_H
#define PTUI_WORKSPACE_WORKSPACE_H

#include <stdio.h>

#include "ptui/analysis/engine/result.h"
#include "ptui/io/http.h"
#include "ptui/source/finder.h"
#include "ptui/symbols/symbolize.h"
#include "ptui/workspace/capture.h"
#include "ptui/workspace/load/pyroscope/pyroscope.h"
#include "ptui/workspace/worker.h"

struct workspace_options {
    text_vec sources;
    text_vec bases, diff_bases; /* only one kind may be given */
    text_vec comments;
    struct pyroscope_options pyroscope; /* if it has a URL, that is the only source */
    bool source_label;                  /* the samples of a sum say where they came from */
    const char *source_path, *trim_path;
    const char *binary_path, *build_id;
    const char *symbolize; /* modes between colons, or NULL */
    bool all_frames;       /* ignore the profile's drop_frames */
    bool intel_syntax;
    struct http_options http;
    int64_t live_milliseconds; /* between captures; 0 outside live mode */
    enum live_view live_view;
};

struct workspace {
    struct workspace_options options; /* what they point to must outlive the workspace */
    bool only_files;
    uint64_t stamp;                 /* of the files, just before they were first read */
    struct capture *capture;        /* owns the profiles and the binaries below */
    struct profile *subject, *base; /* `base` is NULL unless comparing */
    struct source_finder *finder;   /* only jobs may use it while any is running */
    struct binaries *binaries;      /* likewise */
    struct worker *worker;
};

/* Returns a workspace with no profile yet. */
struct workspace *workspace_create(void);

/* Reads the sources and prepares them. Progress goes to `task`, which may be NULL. */
bool workspace_load(struct workspace *workspace, const struct workspace_options *options, struct task *task,
                    struct error *error);

/* Takes over the capture, in place of the last. The worker must be idle. */
void workspace_show(struct workspace *workspace, struct capture *capture);

/* Returns the profile as the result sees it, for the caller to free. */
struct profile *workspace_export(const struct workspace *workspace, const struct result *result,
                                 struct error *error);

/* Writes that as a gzipped pprof profile. The caller checks `out` for errors. */
bool workspace_write_profile(const struct workspace *workspace, const struct result *result, FILE *out,
                             struct error *error);

/* Cancels the worker's jobs and frees everything. NULL is ignored. */
void workspace_free(struct workspace *workspace);

#endif
