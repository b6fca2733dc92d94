/* Following each thread on and off its CPUs. Every wait becomes a sample of GROUP_WAITS. */
#ifndef PTUI_SRC_FORMATS_PERF_SWITCHES_H
#define PTUI_SRC_FORMATS_PERF_SWITCHES_H

#include "tally.h"

/* Takes a sample as a sign that its thread ran. That of a switch has the stack of the wait to come. */
void switches_see_sample(struct perf_profile *perf, const struct perf_profile_sample *sample, bool is_switch);

/* Ends what is still going on with the recording. If no sample shows what ran, the times between waits
 * become samples of GROUP_RUNS. */
void switches_finish(struct perf_profile *perf);

void switches_free(struct switches *switches);

#endif
