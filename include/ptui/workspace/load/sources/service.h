/* The profiles that a running Go service lists, or a Pyroscope server has. */
#ifndef PTUI_WORKSPACE_LOAD_SOURCES_SERVICE_H
#define PTUI_WORKSPACE_LOAD_SOURCES_SERVICE_H

#include "ptui/base/intern.h"
#include "ptui/workspace/load/sources/options.h"

struct service_profile {
    const char *name; /* the end of its URL, or Pyroscope's id */
    const char *title, *meaning;
};

struct service_profiles {
    VEC(struct service_profile) list; /* the usual ones first; empty if the page is not Go's list */
    struct intern names;
};

/* The name of the profile that a service is asked for when none is chosen. */
#define SERVICE_CPU_PROFILE "profile"

/* The same for an execution trace, which also takes as many seconds as it is asked for. */
#define SERVICE_TRACE "trace"

/* Whether the only source names a service, and leaves open which of its profiles is meant. */
bool service_needs_choice(const struct session_options *options);

/* Asks the service at `source`, and fails if it does not answer. The profiles start zeroed. */
bool service_list(const char *source, const struct http_options *http, struct service_profiles *profiles,
                  struct task *task, struct error *error);

/* The same for sources that pass service_has_others. The list is never empty: a service that does not say
 * is taken to have Go's usual profiles. */
bool service_offer(const struct session_options *options, struct service_profiles *profiles,
                   struct task *task, struct error *error);

/* Returns the bytes of the URL's path up to a profile's name, as in /app/debug/pprof/; or 0. */
int service_directory_length(const char *source);

/* Adds where that service has the profile called `name`. `seconds` is as for url_rewrite. */
void service_profile_url(struct buffer *url, const char *source, const char *name, int64_t seconds);

/* Whether every source is a service's, or Pyroscope is in use. If not, the error says which is not. */
bool service_has_others(const struct session_options *options, struct error *error);

/* Whether the options ask for that profile and no other. */
bool service_is_open(const struct session_options *options, const struct service_profile *profile);

/* Returns the profile with that number (from 1), title or start of a title; or NULL, with a sentence. */
const struct service_profile *service_find(const struct service_profiles *profiles, const char *typed,
                                           struct error *error);

/* Returns the options that ask the same addresses for that profile, without a base that was named as a
 * source. Positive `seconds` set its length. What is new lives in `arena`. */
struct session_options service_options(const struct session_options *given,
                                       const struct service_profile *profile, int64_t seconds,
                                       struct arena *arena);

/* Frees the list and its names. */
void service_profiles_free(struct service_profiles *profiles);

#endif
