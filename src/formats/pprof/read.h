/* Reading the pprof format. */
#ifndef PTUI_SRC_FORMATS_PPROF_READ_H
#define PTUI_SRC_FORMATS_PPROF_READ_H

#include "ptui/formats/common/context.h"

/* It has no signature, so the probe accepts whatever is left and is not plainly something else. */
format_probe pprof_probe;
format_reader pprof_read;

#endif
