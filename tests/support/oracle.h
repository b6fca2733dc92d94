/* Go's own pprof, as the source of expected figures. */
#ifndef PTUI_TESTS_SUPPORT_ORACLE_H
#define PTUI_TESTS_SUPPORT_ORACLE_H

#include "shell.h"

/* Asserts that `ptui -top` and `go tool pprof -top` give the same rows, to the last digit. */
void assert_top_matches_pprof(const char *arguments);

#endif
