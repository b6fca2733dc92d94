/* What Go prints for debug=2, a panic or a fatal signal. */
#ifndef PTUI_SRC_FORMATS_GO_GOROUTINES_H
#define PTUI_SRC_FORMATS_GO_GOROUTINES_H

#include "ptui/formats/common/context.h"

format_probe goroutines_probe;
format_reader goroutines_read;

#endif
