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

/* The same, with the user's word on where the binaries are, which some recordings need for their stacks. */
struct profile *load_profile_with(const char *source, const struct symbolize_options *symbolizing,
                                  struct task *task, struct error *error);

#endif
