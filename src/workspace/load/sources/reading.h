/* From the sources that the user named to profiles that are ready to be analysed. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_SOURCES_READING_H
#define PTUI_SRC_WORKSPACE_LOAD_SOURCES_READING_H

#include "ptui/workspace/load/sources/options.h"

/* Fills in a new capture, whose base is read only if it has none. What was read stays, even on failure. */
bool reading_run(struct capture *capture, const struct session_options *options, struct task *task,
                 struct error *error);

/* Puts the subject's counts in the base's unit where that is finer: a comparison is in the subject's, which
 * would round away the base's fractions. No query may have been asked of the subject yet. */
void reading_take_finer_counts(struct profile *subject, const struct profile *base);

/* Returns the index of the first source that is a profile, as the program may be named before it. */
size_t reading_first_profile(const struct session_options *options);

/* Returns the first profile's path, beside which source files may lie; NULL for a URL or a pipe. */
const char *reading_first_file(const struct session_options *options);

#endif
