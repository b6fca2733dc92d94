/* Recordings as the sources of a session. */
#ifndef PTUI_WORKSPACE_LOAD_SOURCES_RECORDED_H
#define PTUI_WORKSPACE_LOAD_SOURCES_RECORDED_H

#include "ptui/record/record.h"
#include "ptui/workspace/load/sources/options.h"

/* The runs that one command line, or one press of a key, recorded. */
struct recorded {
    VEC(struct recording) runs;
    text_vec sources, ops, base_ops;
    const char *list; /* a file that names the runs; or NULL */
    struct arena texts;
};

/* Records the runs that `given` asks for. NULL on failure. */
struct recorded *recorded_create(const struct session_options *given, struct error *error);

/* Makes them the sources of `options`, which start as `given`. */
void recorded_apply(const struct recorded *recorded, const struct session_options *given,
                    struct session_options *options);

/* Gives the sum of the runs what their files do not say. */
void recorded_describe(const struct recorded *recorded, enum record_kind kind, struct profile *sum);

/* NULL passes. */
void recorded_free(struct recorded *recorded);

#endif
