/* Two threads that keep the kernel's buffers empty. One only copies, so that no sample is lost while the
 * other reads a binary's tables to unwind with. */
#ifndef PTUI_RECORD_SAMPLER_PUMP_H
#define PTUI_RECORD_SAMPLER_PUMP_H

#include "ptui/formats/perf/intake.h"
#include "sleepers.h"

/* Starts them, with `first` as the records before the kernel's, and takes that over. Nobody else may use the
 * intake until pump_finish, nor `sleepers`, which is NULL unless waits need their stacks read. */
NEVER_NULL struct pump *pump_start(const struct counters *counters, struct perf_intake *intake,
                                   byte_vec first, struct sleepers *sleepers);

/* Waits until the intake has every record that has arrived, and frees the pump. */
bool pump_finish(struct pump *pump, struct error *error);

#endif
