/* What gperftools, jemalloc, Go's debug=1 and the Java agents write: pprof's older formats.
 * The functions are rows of the tables in load.c, which says what they are given. */
#ifndef PTUI_FORMATS_LEGACY_LEGACY_H
#define PTUI_FORMATS_LEGACY_LEGACY_H

#include "ptui/io/lines.h"

/* gperftools' CPU profiles, and Java's. */
bool legacy_is_cpu(const uint8_t *head, size_t size);
bool legacy_read_cpu(struct stream *stream, struct profile *profile, struct error *error);

bool legacy_is_heap(const char *line, const char *following);
bool legacy_read_heap(struct lines *lines, struct profile *profile, struct error *error);

bool legacy_is_jemalloc(const char *line, const char *following);
bool legacy_read_jemalloc(struct lines *lines, struct profile *profile, struct error *error);

/* Go's goroutine and threadcreate profiles, and those that a program defines. */
bool legacy_is_count(const char *line, const char *following);
bool legacy_read_count(struct lines *lines, struct profile *profile, struct error *error);

bool legacy_is_threads(const char *line, const char *following);
bool legacy_read_threads(struct lines *lines, struct profile *profile, struct error *error);

/* Java's heap and contention profiles. The latter start as any contention profile does: ask this first. */
bool legacy_is_java(const char *line, const char *following);
bool legacy_read_java(struct lines *lines, struct profile *profile, struct error *error);

bool legacy_is_contention(const char *line, const char *following);
bool legacy_read_contention(struct lines *lines, struct profile *profile, struct error *error);

#endif
