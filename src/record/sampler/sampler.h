/* ptui's own profiler for native code, on perf_event_open. */
#ifndef PTUI_RECORD_SAMPLER_SAMPLER_H
#define PTUI_RECORD_SAMPLER_SAMPLER_H

#include "record/common/take.h"

recorder_run sampler_run;

#endif
