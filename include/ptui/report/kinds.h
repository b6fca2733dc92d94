/* The table of reports. */
#ifndef PTUI_REPORT_KINDS_H
#define PTUI_REPORT_KINDS_H

#include "ptui/report/report.h"

/* Returns the `index`th kind of report, or NULL after the last. The first is the default. */
const struct report_kind *report_kind_at(size_t index);

/* Returns the kind that has this name, or NULL. */
const struct report_kind *report_kind_named(const char *name);

#endif
