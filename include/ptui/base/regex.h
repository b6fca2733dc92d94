/* Patterns, read as closely to pprof's RE2 as PCRE2 allows, with a bound on the work of matching. */
#ifndef PTUI_BASE_REGEX_H
#define PTUI_BASE_REGEX_H

#include "ptui/base/error.h"

struct regex;

/* Compiles an unanchored pattern; NULL, with a usage error that points at the fault, if it is bad. */
struct regex *regex_compile(const char *pattern, struct error *error);

/* Compiles a pattern that must match all of a text. */
struct regex *regex_compile_whole(const char *pattern, struct error *error);

/* Whether `text` matches. After the pattern has run out of its allowance, nothing does.
 * One regex serves one thread at a time. */
bool regex_matches(struct regex *regex, const char *text);

/* False, with the reason, if some answer of regex_matches was lost to that allowance. NULL passes. */
bool regex_check(const struct regex *regex, struct error *error);

void regex_free(struct regex *regex);

#endif
