/* Running a program under a profiler, or watching one that runs already. */
#ifndef PTUI_RECORD_RECORD_H
#define PTUI_RECORD_RECORD_H

#include "ptui/base/task.h"
#include "ptui/record/model/recording.h"

/* Fails, as bad usage, if the options name no recorder or contradict it. */
bool record_check(const struct record_options *options, struct error *error);

/* Records one run and keeps it. Meanwhile the terminal and its signals are the program's; one that should end
 * ptui does so once the recording is safe. The recording must be freed even after a failure. */
bool record_run(const struct record_options *options, struct recording *recording, struct error *error);

/* Records the options' process from any thread, until its time is up or `task` is cancelled. The profile is
 * kept on disk only if `is_kept`. NULL on failure. */
struct profile *record_capture(const struct record_options *options, bool is_kept, struct task *task,
                               struct error *error);

#endif
