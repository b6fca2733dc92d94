/* Recording with the real perf, in the scratch directory. */
#ifndef PTUI_TESTS_SUPPORT_PERF_H
#define PTUI_TESTS_SUPPORT_PERF_H

#include "shell.h"

/* Skips the test unless perf can record here. From then on HOME, and so perf's cache of binaries, is in
 * the scratch directory. */
void need_perf(void);

/* Starts a command that records with a clock, which needs no hardware counters. */
#define PERF_RECORD "perf record -q --no-bpf-event -e cpu-clock"

#endif
