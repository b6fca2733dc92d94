/* Texts that list stacks by name. detect.c says what these functions are given. */
#ifndef PTUI_FORMATS_TEXT_STACK_TEXTS_H
#define PTUI_FORMATS_TEXT_STACK_TEXTS_H

#include "ptui/io/lines.h"

/* Any line that ends in a number could be a folded stack, so this judges the whole head, once no other format
 * fits. `goes_on` says that the file is longer. Returns the number of the first line to read, or 0. */
uint64_t folded_find_start(const uint8_t *head, size_t size, bool goes_on);
bool folded_read(struct lines *lines, struct profile *profile, struct error *error);

bool bpftrace_recognises(const char *line, const char *following);
bool bpftrace_is_banner(const char *line);
bool bpftrace_read(struct lines *lines, struct profile *profile, struct error *error);

bool dtrace_recognises(const char *line, const char *following);
bool dtrace_is_banner(const char *line);
bool dtrace_read(struct lines *lines, struct profile *profile, struct error *error);

/* What Go prints for debug=2, a panic or a fatal signal. */
bool goroutines_recognises(const char *line, const char *following);
bool goroutines_read(struct lines *lines, struct profile *profile, struct error *error);

#endif
