/* A failure, worded for the user. Lower layers fill it in; cli and ui show it. */
#ifndef PTUI_BASE_ERROR_H
#define PTUI_BASE_ERROR_H

#include <stdbool.h>

#include "ptui/base/memory.h"

struct error {
    char message[2048];
    bool is_usage; /* the request was at fault, not the input */
};

/* Words a failure. The arguments may include the error's own message. */
PRINTF_LIKE(3, 4) void error_format(struct error *error, bool is_usage, const char *format, ...);

static inline bool error_failed(void)
{
    return false;
}

/* Both record a failure and are false, for `return error_set(...)`. */
#define error_set(error, ...) (error_format(error, false, __VA_ARGS__), error_failed())
#define error_usage(error, ...) (error_format(error, true, __VA_ARGS__), error_failed())

#endif
