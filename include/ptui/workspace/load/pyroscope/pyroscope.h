/* Profiles from Grafana Pyroscope, through its querier.v1 API. */
#ifndef PTUI_WORKSPACE_LOAD_PYROSCOPE_PYROSCOPE_H
#define PTUI_WORKSPACE_LOAD_PYROSCOPE_PYROSCOPE_H

#include "ptui/base/option.h"
#include "ptui/profile/profile.h"
#include "ptui/workspace/load/pyroscope/server.h"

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
