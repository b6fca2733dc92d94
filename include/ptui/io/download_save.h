/* Keeping what a service sent, since it cannot be asked for again. */
#ifndef PTUI_IO_DOWNLOAD_SAVE_H
#define PTUI_IO_DOWNLOAD_SAVE_H

#include "ptui/io/http.h"
#include "ptui/profile/profile.h"

/* Keeps a copy of what `url` sent, and gives the profile a note that says where, or why not. `path` becomes
 * the copy's name, and stays empty if there is none. */
void download_save(const char *url, const struct buffer *bytes, const struct http_options *options,
                   struct profile *profile, struct buffer *path);

#endif
