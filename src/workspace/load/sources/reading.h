/* From the sources that the user named to profiles that are ready to be analysed. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_SOURCES_READING_H
#define PTUI_SRC_WORKSPACE_LOAD_SOURCES_READING_H

#include "ptui/workspace/load/sources/options.h"

/* Fills in a new capture, whose base is read only if it has none. What was read stays, even on failure. */
bool reading_run(struct capture *capture, const struct session_options *options, struct task *task,
                 struct error *error);

/* Returns the first profile's path, beside which source files may lie; NULL for a URL or a pipe. */
const char *reading_first_file(const struct session_options *options);

#endif
