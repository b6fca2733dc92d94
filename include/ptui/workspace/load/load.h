/* From a source's name to a profile: a file, standard input or a URL. */
#ifndef PTUI_WORKSPACE_LOAD_LOAD_H
#define PTUI_WORKSPACE_LOAD_LOAD_H

#include "ptui/base/error.h"
#include "ptui/base/task.h"
#include "ptui/io/http.h"
#include "ptui/profile/profile.h"
#include "ptui/symbols/symbolize.h"

/* Returns what messages call a file: its path, or "standard input" for "-". A URL is only "a URL". */
const char *load_source_name(const char *source);

struct source_name {
    char text[1024];
};

/* The same for any source: a URL is shown without its secrets. */
struct source_name load_shown_name(const char *source);

/* Reads the profile at `source`. NULL, with an error that names it and the cause, on failure. */
struct profile *load_profile(const char *source, struct task *task, struct error *error);

/* What a recording needs to know of binaries while it is read. */
struct load_binaries {
    struct symbolize_options options; /* where those are that unwinding needs */
    struct binaries *naming;          /* will name the profile, and is idle until then; or NULL */
    struct http_options http;         /* for a source that is a URL */
};

/* The same, for a source that may be a recording or a URL. */
struct profile *load_profile_with(const char *source, struct load_binaries binaries, struct task *task,
                                  struct error *error);

/* Fetches a URL without decoding it, so that many can be fetched at once. NULL on failure. */
struct download *download_take(const char *url, const struct http_options *options, struct task *task,
                               struct error *error);

/* Decodes the download and frees it. NULL gives NULL, and leaves the error alone. */
struct profile *download_read(struct download *download, struct load_binaries binaries, struct task *task,
                              struct error *error);

/* Frees a download that is not to be read. NULL passes. */
void download_free(struct download *download);

#endif
