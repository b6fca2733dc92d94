/* What the parts of taking a profile from a running service share. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_DOWNLOAD_H
#define PTUI_SRC_WORKSPACE_LOAD_DOWNLOAD_H

#include "ptui/workspace/load/load.h"

/* Keeps a copy of what `url` sent, and gives the profile a note that says where, or why not. `path` becomes
 * the copy's name, and stays empty if there is none. */
void download_save(const char *url, const struct buffer *bytes, const struct http_options *options,
                   struct profile *profile, struct buffer *path);

/* Asks the service to name the addresses for which there is no binary here. A failure is a note. */
void download_ask_names(const char *source, struct load_binaries binaries, struct profile *profile,
                        struct task *task);

#endif
