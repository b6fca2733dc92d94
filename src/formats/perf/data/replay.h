/* Making a profile of perf's records, wherever they come from. They are put in order of time, and each sample
 * is read against the processes of its time. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_REPLAY_H
#define PTUI_SRC_FORMATS_PERF_DATA_REPLAY_H

#include "header.h"
#include "ptui/formats/common/context.h"

/* Starts on the builder's profile. `header` must describe each event before its records come. What the
 * arguments point to must outlive the replay. */
NEVER_NULL struct perf_replay *perf_replay_create(struct builder *builder, struct perf_header *header,
                                                  const struct read_options *options,
                                                  const struct limits *limits);

/* Takes the next record of the kernel's or of perf's own, and keeps no pointer into it. A record of type
 * RECORD_FINISHED_ROUND says that every CPU's buffer has been emptied once more. */
bool perf_replay_take(struct perf_replay *replay, struct perf_record record, struct error *error);

/* Replays the records that are still held, and gives the profile its metrics and notes. */
bool perf_replay_finish(struct perf_replay *replay, struct error *error);

void perf_replay_free(struct perf_replay *replay);

#endif
