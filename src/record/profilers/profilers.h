/* The profilers that runtimes and libraries bring. */
#ifndef PTUI_RECORD_PROFILERS_PROFILERS_H
#define PTUI_RECORD_PROFILERS_PROFILERS_H

#include "record/common/take.h"

recorder_run go_test_run;
recorder_run py_spy_run, cprofile_run, tracemalloc_run;
recorder_run node_run;
recorder_run jfr_run;
recorder_run gperftools_run, heaptrack_run;

#endif
