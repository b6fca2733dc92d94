/* What a session is to open, and how. */
#ifndef PTUI_WORKSPACE_LOAD_SOURCES_OPTIONS_H
#define PTUI_WORKSPACE_LOAD_SOURCES_OPTIONS_H

#include "ptui/record/model/options.h"
#include "ptui/workspace/capture.h"
#include "ptui/workspace/load/pyroscope/pyroscope.h"

/* Returns what --live_view calls the view. */
static inline const char *live_view_name(enum live_view view)
{
    return view == VIEW_SUM ? "sum" : view == VIEW_CHANGE ? "change" : "latest";
}

struct session_options {
    text_vec sources;
    text_vec bases, diff_bases; /* only one kind may be given */
    text_vec ops, base_ops;     /* a number or a file for each source, and for each base */
    text_vec comments;
    struct pyroscope_options pyroscope; /* if it has a URL, that is the only source */
    bool source_label;                  /* the samples of a sum say where they came from */
    bool runs;                          /* each source and each base is a separate run of the same thing */
    const char *source_path, *trim_path;
    const char *base_source; /* a directory or git:REV; or NULL */
    const char *binary_path, *build_id;
    const char *symbolize; /* modes between colons, or NULL */
    bool all_frames;       /* ignore the profile's drop_frames */
    bool intel_syntax;
    struct http_options http;
    struct record_options record;
    const struct recorded *recorded; /* the runs that are the sources; or NULL */
    int64_t live_milliseconds;       /* between captures; 0 outside live mode */
    enum live_view live_view;
    struct option_table spelling; /* the options that set these fields, among rows whose fields lie beyond */
};

/* Returns the bases, of whichever kind were given. */
static inline const text_vec *options_bases(const struct session_options *options)
{
    return options->bases.count ? &options->bases : &options->diff_bases;
}

#endif
