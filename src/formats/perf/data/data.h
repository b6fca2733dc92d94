/* What perf record writes, to a file or to a pipe. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_DATA_H
#define PTUI_SRC_FORMATS_PERF_DATA_DATA_H

#include "ptui/formats/common/context.h"

/* The probe accepts even the kinds of recording that the reader refuses. */
format_probe perf_data_probe;
format_reader perf_data_read;

#endif
