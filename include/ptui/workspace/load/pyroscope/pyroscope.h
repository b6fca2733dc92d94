/* Profiles from Grafana Pyroscope, through its querier.v1 API. */
#ifndef PTUI_WORKSPACE_LOAD_PYROSCOPE_PYROSCOPE_H
#define PTUI_WORKSPACE_LOAD_PYROSCOPE_PYROSCOPE_H

#include "ptui/base/option.h"
#include "ptui/workspace/load/load.h"

/* As the user wrote them; each may be NULL. */
struct pyroscope_choice {
    const char *selector, *from, *until;
};

struct pyroscope_options {
    const char *url; /* NULL if Pyroscope is not in use */
    const char *type, *tenant;
    struct pyroscope_choice subject, base;
};

static inline bool pyroscope_compares(const struct pyroscope_options *options)
{
    return options->base.selector || options->base.from || options->base.until;
}

/* One visit to the server. Relative times count from `now`, so that two ranges can meet exactly. */
struct pyroscope {
    const struct pyroscope_options *options;
    const struct http_options *http;
    int64_t now; /* milliseconds since 1970 */
    struct task *task;
};

/* Returns the sum of all that matches the subject's choice, or the base's. An empty one is an error. */
struct profile *pyroscope_load(const struct pyroscope *server, bool base, struct error *error);

/* What the server has in the subject's range, sorted. */
struct pyroscope_catalog {
    text_vec types, services; /* the services are those that match the selector */
    int64_t start, end;
    struct arena texts;
};

/* The catalog starts zeroed, and must be freed even on failure. */
bool pyroscope_list(const struct pyroscope *server, struct pyroscope_catalog *catalog, struct error *error);

void pyroscope_catalog_free(struct pyroscope_catalog *catalog);

/* Returns the shortest name that selects `type` among the catalog's, for the caller to free. */
char *pyroscope_short_name(const struct pyroscope_catalog *catalog, const char *type);

#endif
