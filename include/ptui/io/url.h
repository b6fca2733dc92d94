/* Sources that are URLs: [SCHEME://][USER:PASSWORD@]HOST[:PORT][/PATH][?QUERY], with a scheme or a port. */
#ifndef PTUI_IO_URL_H
#define PTUI_IO_URL_H

#include <stdbool.h>

#include "ptui/base/buffer.h"

/* A part of a URL's text, without its punctuation. Empty if absent. */
struct url_part {
    const char *start;
    int length;
};

struct url {
    struct url_part scheme, user, host, path, query; /* `user` has the password, `host` the port */
    bool has_port, is_sound;
};

struct url url_split(const char *text);

/* Whether `source` is to be fetched. An existing file wins. */
bool url_is_source(const char *source);

/* Whether it is a URL with no path, and so names a service rather than a profile. */
bool url_is_bare(const char *source);

/* Adds the URL without what may be secret: the user, the password, and all but Go's own parameters. */
void url_shown(struct buffer *out, const char *text);

/* Adds the URL with another path. A positive `seconds` replaces that parameter, and a negative one
 * removes all of Go's own. */
void url_rewrite(struct buffer *out, const char *text, const char *path, int64_t seconds);

/* Returns the value of the parameter `seconds`, or 0. */
int64_t url_seconds(const char *text);

#endif
