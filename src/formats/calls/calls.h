/* The formats that have calls but no stacks. */
#ifndef PTUI_SRC_FORMATS_CALLS_CALLS_H
#define PTUI_SRC_FORMATS_CALLS_CALLS_H

#include "ptui/formats/common/context.h"

/* Callgrind's, which cachegrind and Xdebug write too. */
format_probe callgrind_probe;
format_reader callgrind_read;

/* What Python's cProfile and pstats write. */
format_probe pstats_probe;
format_reader pstats_read;

#endif
