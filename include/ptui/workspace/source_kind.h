/* Telling the sources that are fetched from those that are files. */
#ifndef PTUI_WORKSPACE_SOURCE_KIND_H
#define PTUI_WORKSPACE_SOURCE_KIND_H

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* It starts with a scheme or with host:port, and no file has that name. */
static inline bool fleet_is_url(const char *source)
{
    return source[strcspn(source, ":/")] == ':' && access(source, F_OK) != 0;
}

#endif
