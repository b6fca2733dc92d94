/* From a source's name to a profile: unpacking it and telling its format by content. */
#ifndef PTUI_FORMATS_LOAD_H
#define PTUI_FORMATS_LOAD_H

#include "ptui/base/error.h"
#include "ptui/base/task.h"
#include "ptui/profile/profile.h"
#include "ptui/symbols/symbolize.h"

/* Returns what messages call a source: its path, or "standard input" for "-". */
const char *load_source_name(const char *source);

/* Reads the profile at `source`. NULL, with an error that names it and the cause, on failure. */
struct profile *load_profile(const char *source, struct task *task, struct error *error);

/* What a recording needs to know of binaries while it is read. */
struct load_binaries {
    struct symbolize_options options; /* where those are that unwinding needs */
    struct binaries *naming;          /* will name the profile, and is idle until then; or NULL */
};

/* The same, for a source that may be a recording. */
struct profile *load_profile_with(const char *source, struct load_binaries binaries, struct task *task,
                                  struct error *error);

#endif
