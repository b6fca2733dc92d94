/* The records that say when threads ran. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_THREADS_H
#define PTUI_SRC_FORMATS_PERF_DATA_THREADS_H

#include "formats/perf/metrics.h"
#include "processes.h"

/* Returns a sample that has only the names and the ids. Each id may be NONE. */
struct perf_profile_sample perf_thread_of(const struct perf_processes *processes, uint32_t pid, uint32_t tid,
                                          uint32_t cpu);

/* Passes on a switch, a loss, or a thread's start, name or end, and ignores other records. */
void perf_threads_follow(struct perf_profile *perf, const struct perf_processes *processes,
                         struct perf_record record);

#endif
