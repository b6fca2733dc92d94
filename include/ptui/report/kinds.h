/* The table of reports. */
#ifndef PTUI_REPORT_KINDS_H
#define PTUI_REPORT_KINDS_H

#include "ptui/report/report.h"

/* Returns the `index`th kind of report, or NULL after the last. The first is the default. */
const struct report_kind *report_kind_at(size_t index);

#endif
