/* The text that `perf script` prints. */
#ifndef PTUI_SRC_FORMATS_PERF_SCRIPT_SCRIPT_H
#define PTUI_SRC_FORMATS_PERF_SCRIPT_SCRIPT_H

#include "ptui/formats/common/context.h"

format_probe perf_script_probe;
format_reader perf_script_read;

#endif
