/* Java Flight Recorder files, from the JDK and async-profiler. */
#ifndef PTUI_SRC_FORMATS_JFR_JFR_H
#define PTUI_SRC_FORMATS_JFR_JFR_H

#include "ptui/formats/common/context.h"

/* Accepts every version, so that the reader can name one that it refuses. */
format_probe jfr_probe;
format_reader jfr_read;

#endif
