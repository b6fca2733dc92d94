/* The lines that perf script prints for records other than samples. */
#ifndef PTUI_SRC_FORMATS_PERF_SCRIPT_RECORDS_H
#define PTUI_SRC_FORMATS_PERF_SCRIPT_RECORDS_H

#include "formats/perf/metrics.h"

/* Passes on a switch, a loss, or a thread's start, name or end, and ignores other records. `record` starts at
 * "PERF_RECORD_", and `who` has what stands before that. False if it is one of those but cannot be read. */
bool script_follow_record(struct perf_profile *perf, const char *record,
                          const struct perf_profile_sample *who);

#endif
