/* The sources of a sum: fetching those that are URLs side by side, and accounting for each. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_SOURCES_FLEET_H
#define PTUI_SRC_WORKSPACE_LOAD_SOURCES_FLEET_H

#include "ptui/workspace/load/load.h"

/* A fetch holds a socket, a file, and the pipes of libcurl and its resolver. */
enum { FLEET_MOST_AT_ONCE = 256, FLEET_FILES_PER_FETCH = 8 };

struct member {
    const char *source, *label;
    uint32_t run; /* its number, if the sources are repeated runs; else NONE */
    bool is_url, is_block;
    bool is_repeat;           /* of an earlier URL: a service records one CPU profile at a time */
    bool was_queued;          /* it was asked only once another had answered */
    struct download *fetched; /* of a URL, between fleet_fetch and fleet_read */
    char *failure;            /* of a URL */
    char *name;               /* of its profile, once that is read */
    int64_t time_nanos, duration_nanos;
};

/* Returns a member for each source. Both lists' texts must outlive them. */
struct member *fleet_create(const char *const *sources, const char *const *labels, size_t count);

/* Fetches the URLs, each once. Fails if a file is missing, before anyone has to wait. */
bool fleet_fetch(struct member *members, size_t count, struct load_binaries binaries, struct task *task,
                 struct error *error);

/* On failure a URL gets its `failure`, and a file sets `error`. */
struct profile *fleet_read(struct member *member, struct load_binaries binaries, struct task *task,
                           struct error *error);

/* Fails if every source did, or the task was cancelled. */
bool fleet_check(const struct member *members, size_t count, const struct task *task, struct error *error);

/* Gives the sum its name, its duration, and notes on the sources that failed or had to wait. */
void fleet_describe(const struct member *members, size_t count, struct profile *sum);

/* Frees the members, and any reply that was not read. */
void fleet_free(struct member *members, size_t count);

#endif
