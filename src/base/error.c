#include "ptui/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(struct error *error, bool is_usage, const char *format, ...)
{
    struct error worded = {.is_usage = is_usage};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(worded.message, sizeof worded.message, format, arguments);
    va_end(arguments);
    *error = worded;
}
