/* Making a profile of records that come straight from the kernel, by the code that reads perf.data. */
#ifndef PTUI_FORMATS_PERF_INTAKE_H
#define PTUI_FORMATS_PERF_INTAKE_H

#include "ptui/base/cursor.h"
#include "ptui/formats/common/context.h"

#include <linux/perf_event.h>

/* Starts on an empty profile. What the arguments point to must outlive the intake. A sample may have both a
 * copy of the stack and a chain of frame pointers, which then goes on where unwinding stops. */
NEVER_NULL struct perf_intake *perf_intake_create(struct profile *profile,
                                                  const struct read_options *options);

/* Adds an event before its records come. `ids` are those of its counters. A sample of the dummy event counts
 * for nothing, and gives its stack to the wait that follows. */
bool perf_intake_add_event(struct perf_intake *intake, const struct perf_event_attr *attr,
                           const uint64_t *ids, size_t count, struct error *error);

/* Takes whole records, end to end: what every CPU's buffer held when it was last emptied. */
bool perf_intake_take_round(struct perf_intake *intake, struct cursor records, struct error *error);

/* Takes the last records in, and finishes the profile. */
bool perf_intake_finish(struct perf_intake *intake, struct error *error);

void perf_intake_free(struct perf_intake *intake);

#endif
