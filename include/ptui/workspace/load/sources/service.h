/* The profiles that a running Go service lists. */
#ifndef PTUI_WORKSPACE_LOAD_SOURCES_SERVICE_H
#define PTUI_WORKSPACE_LOAD_SOURCES_SERVICE_H

#include "ptui/base/intern.h"
#include "ptui/workspace/load/sources/options.h"

struct service_profile {
    const char *name; /* the end of its URL */
    const char *title, *meaning;
};

struct service_profiles {
    VEC(struct service_profile) list; /* the usual ones first; empty if the page is not Go's list */
    struct intern names;
};

/* The name of the profile that a service is asked for when none is chosen. */
#define SERVICE_CPU_PROFILE "profile"

/* Whether the only source names a service, and leaves open which of its profiles is meant. */
bool service_needs_choice(const struct session_options *options);

/* Asks the service at `source`, and fails if it does not answer. The profiles start zeroed. */
bool service_list(const char *source, const struct http_options *http, struct service_profiles *profiles,
                  struct error *error);

/* Sets `url` to where that service has the profile called `name`. */
void service_profile_url(struct buffer *url, const char *source, const char *name);

/* Frees the list and its names. */
void service_profiles_free(struct service_profiles *profiles);

#endif
