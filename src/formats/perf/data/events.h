/* The events that a recording measured, and which of them a record belongs to. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_EVENTS_H
#define PTUI_SRC_FORMATS_PERF_DATA_EVENTS_H

#include <linux/perf_event.h>

#include "ptui/base/error.h"
#include "ptui/base/idmap.h"
#include "ptui/base/intern.h"
#include "record.h"

struct perf_source {
    struct perf_event_attr attr; /* zero where the recording's is shorter */
    char *name;
    bool has_samples, has_callers; /* so far */
};

/* A zeroed one is empty. */
struct perf_events {
    VEC(struct perf_source) list;
    struct idmap by_id;
    size_t most_counters; /* of one event: where whole CPUs are recorded, their number */
    struct intern unit_names;
    struct idmap unit_name_of;
};

/* Adds an event, under a name made from its attributes. `ids` are those of its counters. */
bool perf_events_add(struct perf_events *events, struct cursor attr, struct cursor ids, struct error *error);

/* Keeps a copy of `name`. Does nothing for an event that is not there, or an empty name. */
void perf_events_rename(struct perf_events *events, uint32_t event, const char *name);

/* Keeps the name of a unit that counts events (a PMU), such as cpu_atom. */
void perf_events_name_unit(struct perf_events *events, uint32_t unit, const char *name);

/* Puts the type of core in the names of a hybrid processor's events, where perf has not. */
void perf_events_add_core_types(struct perf_events *events);

/* Returns the event of a record from the kernel, or NONE. */
uint32_t perf_event_of(const struct perf_events *events, const struct perf_record *record);

/* Returns the time of a record from the kernel, or 0. */
uint64_t perf_time_of(const struct perf_events *events, const struct perf_record *record);

/* The thread and the time that a record other than a sample ends in. What it lacks is NONE, or a time of 0.
 */
struct perf_stamp {
    uint32_t pid, tid;
    uint64_t time;
};

/* Returns the stamp of a record from the kernel. */
struct perf_stamp perf_stamp_of(const struct perf_events *events, const struct perf_record *record);

void perf_events_free(struct perf_events *events);

#endif
