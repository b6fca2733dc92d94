/* What a Pyroscope server has, as text or JSON. */
#ifndef PTUI_REPORT_CATALOG_H
#define PTUI_REPORT_CATALOG_H

#include <stdio.h>

#include "ptui/workspace/load/pyroscope/pyroscope.h"

/* Writes the types and the services. The caller checks `out` for errors. */
void catalog_report(const struct pyroscope_catalog *catalog, bool as_json, FILE *out);

#endif
