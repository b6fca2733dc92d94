/* Which Pyroscope server to ask, and for what. */
#ifndef PTUI_WORKSPACE_LOAD_PYROSCOPE_SERVER_H
#define PTUI_WORKSPACE_LOAD_PYROSCOPE_SERVER_H

#include "ptui/base/task.h"
#include "ptui/io/http.h"

/* As the user wrote them; each may be NULL. */
struct pyroscope_choice {
    const char *selector, *from, *until;
};

struct pyroscope_options {
    const char *url; /* NULL if Pyroscope is not in use */
    const char *type, *tenant;
    struct pyroscope_choice subject, base;
};

static inline bool pyroscope_compares(const struct pyroscope_options *options)
{
    return options->base.selector || options->base.from || options->base.until;
}

/* One visit to the server. Relative times count from `now`, so that two ranges can meet exactly. */
struct pyroscope {
    const struct pyroscope_options *options;
    const struct http_options *http;
    int64_t now; /* milliseconds since 1970 */
    struct task *task;
};

#endif
