/* Points in time, as milliseconds since 1970. */
#ifndef PTUI_BASE_TIMESTAMP_H
#define PTUI_BASE_TIMESTAMP_H

#include "ptui/base/units.h"

int64_t timestamp_now(void);

/* Reads now, -1h30m, now-2d, RFC 3339, or Unix time in seconds, milli-, micro- or nanoseconds.
 * False for anything else, and outside the years 1970 to 9999. */
bool timestamp_parse(const char *text, int64_t now, int64_t *timestamp);

/* Reads a length of time, such as 500ms, 1.5h or 1m30s. */
bool timestamp_parse_span(const char *text, int64_t *span);

/* As RFC 3339, in UTC and to the second. */
struct numeral timestamp_text(int64_t timestamp);

#endif
